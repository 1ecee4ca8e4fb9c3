"""Chooses the scores that a cheap judge should hand to a strong one."""

import math

import numpy as np
from msgspec import Struct

from evalproc.report.columns import Vector

FEWEST_FLAGS = 20
_FOLDS = 5
_STEPS = 1000  # a band's ends have three decimals


class Band(Struct, frozen=True):
    """The figures come from rows that the band in force for them was not chosen on."""

    between: tuple[float, float]
    rows: int
    flags: int  # the strong judge's
    flags_kept: float
    flags_added: int  # the cheap judge's, on rows that the strong one passes
    calls_saved: float
    usd_saved_per_1000: float | None


def propose(
    cheap: Vector, strong: Vector, costs: tuple[Vector, Vector], threshold: float, *, keep: float, audit: float
) -> Band | None:
    """Scores and costs are NaN where unknown. None if the strong judge flagged too few rows to go by."""
    known = ~np.isnan(strong)
    cheap, flagged = cheap[known], strong[known] > threshold
    if flagged.sum() < FEWEST_FLAGS:
        return None
    fold = np.empty(len(cheap), dtype=int)
    shuffled = np.random.default_rng(0).permutation(len(cheap))
    fold[shuffled[np.argsort(flagged[shuffled], kind="stable")]] = np.arange(len(cheap)) % _FOLDS
    settled = np.zeros(len(cheap), dtype=bool)  # by the cheap judge alone
    for held_out in (fold == number for number in range(_FOLDS)):
        low, high = _ends(cheap[~held_out], flagged[~held_out], threshold, keep)
        settled |= held_out & ((cheap < low) | (cheap > high))
    verdicts = np.where(settled, cheap > threshold, flagged)
    saved = np.nan_to_num(costs[1][known]) * settled * (1 - audit) - np.nan_to_num(costs[0][known])
    return Band(
        between=_ends(cheap, flagged, threshold, keep),
        rows=len(cheap),
        flags=int(flagged.sum()),
        flags_kept=float(verdicts[flagged].mean()),
        flags_added=int(verdicts[~flagged].sum()),
        calls_saved=float(settled.mean() * (1 - audit)),
        usd_saved_per_1000=None if np.isnan(costs[1][known]).all() else float(saved.mean() * 1000),
    )


def _ends(cheap: Vector, flagged: Vector, threshold: float, keep: float) -> tuple[float, float]:
    """Below the band, at most the share of flags that may be lost. Above it, the strong judge agrees that often."""
    of_flags = np.sort(np.nan_to_num(cheap[flagged], nan=np.inf))  # a row with no cheap score always goes on
    # A new flag falls below the k-th lowest of n with a chance of k / (n + 1).
    rank = min(math.floor((1 - keep) * (len(of_flags) + 1) + 1e-9), len(of_flags))
    low = min(float(of_flags[rank - 1]), threshold) if rank else 0.0

    candidates = np.arange(math.ceil(threshold * _STEPS), _STEPS + 1) / _STEPS
    scored = ~np.isnan(cheap)
    above, agreed = (
        len(scores) - np.searchsorted(np.sort(scores), candidates, "right")
        for scores in (cheap[scored], cheap[scored & flagged])
    )
    trusted = candidates[agreed >= keep * (above + 1)]  # as if one more were wrong, so a few rows prove nothing
    return math.floor(low * _STEPS + 1e-9) / _STEPS, float(trusted[0]) if len(trusted) else 1.0
