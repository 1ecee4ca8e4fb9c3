"""Tells a shift in the mix of traffic from a change in how the same traffic scores."""

from collections.abc import Container

import numpy as np

from evalproc.report.sides import AFTER, BEFORE, Sides, Sums

_CLEAR = 3.0  # standard errors
# A field that changes with the sides, as a version does at its release, leaves nothing to hold like against like.
_LEAST_OVERLAP = 0.25
_NEW_BEFORE, _NEW_AFTER = 0.15, 0.5  # shares of the scores


def unmixed(sides: Sides, suspects: Container[str] = ()) -> tuple[float, str | None]:
    """The evidence of a change that remains when like is held against like, and the field that took the most away.

    Within each value of a field, the sides are compared apart (Mantel and Haenszel). That figure is used only where
    it differs from the plain one by more than chance (Hausman), or for `suspects`, as splitting for no reason wastes
    evidence.
    """
    whole = sides.sums()
    evidence, difference, precision = whole.evidence[0], whole.differences[0], whole.precisions[0]
    if not evidence:
        return 0, None
    rate = (whole.counts * whole.rates).sum() / whole.counts.sum()
    least, culprit = float(evidence), None
    for name, codes in sides.fields.items():
        parts = sides.sums(codes)
        precisions = parts.precisions
        if (within := precisions.sum()) < _LEAST_OVERLAP * precision:
            continue
        like_for_like = (precisions * parts.differences).sum() / within
        variance = rate * (1 - rate) * max(abs(1 / within - 1 / precision), 0.01 / precision)
        if name in suspects or (difference - like_for_like) ** 2 > _CLEAR**2 * variance:
            remains = evidence * max(0, like_for_like / difference) ** 2 * within / precision
            if remains < least:
                least, culprit = float(remains), name
    return least, culprit


def shifted_value(sides: Sides, name: str) -> int | None:
    """The value of a field whose share clearly moved, and whose pass rate differs so as to explain the change."""
    whole, parts = sides.sums(), sides.sums(sides.fields[name])
    rest = whole - parts
    # The same test as for a change, with other things in the places of sides and outcomes.
    by_share = _paired(parts, rest, axis=2)
    by_rate = _paired(parts, rest, axis=1)
    growth, lead = by_share.differences, -by_rate.differences
    clearness = np.minimum(by_share.evidence, by_rate.evidence)
    explains = (growth * lead * whole.differences[0] > 0) & (clearness > _CLEAR**2)
    if not explains.any():
        return None
    # Of two values, each mirrors the other, and the one that grew is the news.
    return int(np.argmax(np.where(explains, clearness * np.where(growth > 0, 1.01, 1), 0)))


def new_values(sides: Sides) -> dict[str, int]:
    """Values that most scores have afterwards and few had before, such as a model that was swapped in."""
    found = {}
    for name, codes in sides.fields.items():
        totals = sides.sums(codes).totals
        shares = totals / totals.sum(axis=0)
        code = int(shares[:, AFTER].argmax())
        if code and shares[code, AFTER] > _NEW_AFTER and shares[code, BEFORE] < _NEW_BEFORE:
            found[name] = code
    return found


def _paired(parts: Sums, rest: Sums, *, axis: int) -> Sums:
    """Adds up one axis, and puts each part and its rest in its place."""
    return Sums(
        np.stack([parts.weights.sum(axis), rest.weights.sum(axis)], axis),
        np.stack([parts.squares.sum(axis), rest.squares.sum(axis)], axis),
    )
