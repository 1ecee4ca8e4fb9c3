"""How well scores agree with labels, with 95% intervals. The time taken is that of one sort."""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from evalproc.report.columns import Vector
from evalproc.report.tally import Z_95

_DRAWS = 20_000
_ROC_POINTS = 300
_THRESHOLD_STEPS = 200
_BINS = 20


class Estimate(Struct, frozen=True):
    value: float
    low: float
    high: float


class Confusion(Struct, frozen=True):
    """The confusion matrix at one threshold. A figure that needs both kinds of row is None without them."""

    threshold: float
    caught: int
    missed: int
    false_alarms: int
    cleared: int
    balanced_accuracy: Estimate | None
    false_alarm_rate: Estimate | None
    recall: Estimate | None
    kappa: Estimate | None


class Ranking:
    """A row is flagged when its score is above the threshold."""

    def __init__(self, scores: ArrayLike, labels: ArrayLike) -> None:
        self._values, position = np.unique(np.asarray(scores, dtype=float), return_inverse=True)
        has_problem = np.asarray(labels, dtype=bool)
        # At [i], how many rows of the kind score `values[i]` or more; the last is 0.
        self._bad, self._clean = (
            np.append(np.bincount(position[kind], minlength=len(self._values))[::-1].cumsum()[::-1], 0)
            for kind in (has_problem, ~has_problem)
        )
        self._has_both = bool(self._bad[0] and self._clean[0])

    def auroc(self) -> Estimate | None:
        """The interval is Newcombe's score interval, which keeps a width when the ranking is perfect."""
        if not self._has_both:
            return None
        bad, clean = self._bad, self._clean
        pairs, half = int(bad[0]) * int(clean[0]), (bad[0] + clean[0]) / 2
        area = float((-np.diff(clean) * (bad[:-1] + bad[1:]) / 2).sum() / pairs)
        true = np.append(np.linspace(0, 1, 20_001), area)
        variance = true * (1 - true) * (1 + (half - 1) * ((1 - true) / (2 - true) + true / (1 + true))) / pairs
        plausible = true[(true - area) ** 2 <= Z_95**2 * variance]
        return Estimate(area, float(plausible.min()), float(plausible.max()))

    def at(self, threshold: float) -> Confusion:
        """Intervals are Jeffreys's, from seeded draws of the four shares; their cost does not grow with the rows."""
        above = np.searchsorted(self._values, threshold, side="right")
        caught, alarms = int(self._bad[above]), int(self._clean[above])
        cells = (caught, int(self._bad[0]) - caught, alarms, int(self._clean[0]) - alarms)
        draws = np.random.default_rng(0).dirichlet(np.add(cells, 0.5), _DRAWS).T
        defined = (self._has_both, self._clean[0], self._bad[0], self._has_both)
        estimates = [
            _estimate(value, drawn) if is_defined else None
            for value, drawn, is_defined in zip(_figures(np.array(cells)), _figures(draws), defined, strict=True)
        ]
        return Confusion(threshold, *cells, *estimates)

    def best_threshold(self) -> float | None:
        """The one with the highest balanced accuracy, written as briefly as the gap between two scores allows."""
        if not self._has_both or len(self._values) < 2:
            return None
        gains = (self._bad / self._bad[0] - self._clean / self._clean[0])[1:-1]
        best = int(np.flatnonzero(gains >= gains.max() - 1e-12)[-1])  # of equals, the fewest false alarms
        low, high = map(float, self._values[best : best + 2])
        return next((near for digits in range(1, 17) if low <= (near := round((low + high) / 2, digits)) < high), low)

    def roc(self) -> list[tuple[float, float]]:
        """False-alarm rate and recall, at thresholds spread evenly over the scores."""
        if not self._has_both:
            return []
        kept = np.unique(np.linspace(0, len(self._values), _ROC_POINTS).round().astype(int))
        rates = self._clean[kept] / self._clean[0], self._bad[kept] / self._bad[0]
        return list(zip(rates[0].tolist(), rates[1].tolist(), strict=True))

    def balanced_accuracies(self) -> list[tuple[float, float]]:
        """By threshold."""
        if not self._has_both:
            return []
        thresholds = np.arange(_THRESHOLD_STEPS + 1) / _THRESHOLD_STEPS
        above = np.searchsorted(self._values, thresholds, side="right")
        accuracies = (1 + self._bad[above] / self._bad[0] - self._clean[above] / self._clean[0]) / 2
        return list(zip(thresholds.tolist(), accuracies.tolist(), strict=True))

    def histogram(self, has_problem: bool) -> list[int]:
        """A score on an edge is in the lower bin, as it is under a threshold there."""
        at_least = self._bad if has_problem else self._clean
        above = np.searchsorted(self._values, np.arange(1, _BINS + 1) / _BINS, side="right")
        counts: list[int] = (-np.diff(at_least[np.append(0, above)])).tolist()
        return counts


def _figures(cells: Vector) -> tuple[Any, Any, Any, Any]:
    """Balanced accuracy, false-alarm rate, recall and Cohen's kappa."""
    caught, missed, alarms, cleared = cells.astype(float)
    with np.errstate(invalid="ignore"):
        recall, alarm_rate = caught / (caught + missed), alarms / (alarms + cleared)
        by_chance = (caught + alarms) * (alarms + cleared) + (caught + missed) * (missed + cleared)
        kappa = 2 * (caught * cleared - missed * alarms) / by_chance
    return (recall + 1 - alarm_rate) / 2, alarm_rate, recall, kappa


def _estimate(value: float, drawn: Vector) -> Estimate:
    low, high = np.quantile(drawn, [0.025, 0.975])
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
