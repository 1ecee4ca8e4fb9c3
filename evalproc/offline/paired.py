"""How much better one way of judging is than another on the same rows, with 95% intervals."""

import numpy as np
from msgspec import Struct

from evalproc.offline.agreement import Estimate
from evalproc.report.columns import Vector
from evalproc.report.tally import Z_95

# A little disagreement is assumed, so that two that agree on a few rows are not declared equal.
_ASSUMED_SQUARES = 0.5


class Difference(Struct, frozen=True):
    """The second's figure less the first's."""

    rows: int
    auroc: Estimate
    balanced_accuracy: Estimate


def difference(labels: Vector, scores: tuple[Vector, Vector], thresholds: tuple[float, float]) -> Difference | None:
    """On the rows that both scored; the others are NaN. None without two rows of each kind."""
    both = ~np.isnan(scores[0]) & ~np.isnan(scores[1])
    bad, clean = both & labels, both & ~labels
    if min(bad.sum(), clean.sum()) < 2:
        return None
    # DeLong's method: AUROC is the mean share of the other kind's rows that a row is ranked rightly against.
    above = [_share_below(each[bad], each[clean]) for each in scores]
    below = [1 - _share_below(each[clean], each[bad]) for each in scores]
    right = [((each > threshold) == labels).astype(float) for each, threshold in zip(scores, thresholds, strict=True)]
    gains = right[1] - right[0]
    return Difference(
        int(both.sum()),
        _estimate(float(above[1].mean() - above[0].mean()), above[1] - above[0], below[1] - below[0]),
        _estimate(float(gains[bad].mean() + gains[clean].mean()) / 2, gains[bad] / 2, gains[clean] / 2),
    )


def _share_below(values: Vector, others: Vector) -> Vector:
    """A tie counts as half."""
    ordered = np.sort(others)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / (2 * len(others))


def _estimate(value: float, *parts: Vector) -> Estimate:
    """`parts` are what each bad row, and each clean one, adds to the value."""
    variance = sum((part.var() * len(part) + _ASSUMED_SQUARES) / (len(part) * (len(part) - 1)) for part in parts)
    reach = Z_95 * float(np.sqrt(variance))
    return Estimate(value, max(-1, value - reach), min(1, value + reach))
