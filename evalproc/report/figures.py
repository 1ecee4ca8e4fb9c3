"""What a report knows about a group of records."""

import heapq
import math
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from evalproc.report.reading import StoredRecord

BINS = 20
RECENT = 20
_URGENCY = {"fail": 2, "error": 1}


@dataclass(slots=True)
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    # Each score stands for one over its sample rate.
    passed_weight: float = 0
    scored_weight: float = 0
    cost: float | None = None  # None while no record had a price

    @classmethod
    def of(cls, parts: Iterable["Tally"]) -> "Tally":
        whole = cls()
        for part in parts:
            whole.outcomes.update(part.outcomes)
            whole.passed_weight += part.passed_weight
            whole.scored_weight += part.scored_weight
            whole.charge(part.cost)
        return whole

    def count(self, outcome: str, weight: float) -> None:
        self.outcomes[outcome] += 1
        if outcome == "pass":
            self.passed_weight += weight
            self.scored_weight += weight
        elif outcome == "fail":
            self.scored_weight += weight

    def charge(self, cost: float | None) -> None:
        if cost is not None:
            self.cost = (self.cost or 0) + cost

    @property
    def scores(self) -> int:
        return self.outcomes["pass"] + self.outcomes["fail"]

    @property
    def pass_rate(self) -> float | None:
        return self.passed_weight / self.scored_weight if self.scored_weight else None


class Findings:
    """What one evaluator found."""

    def __init__(self) -> None:
        self.severities = [0] * BINS  # a bin includes its upper end, as a pass includes the threshold
        self.thresholds: set[float] = set()
        self.classifications: Counter[str] = Counter()  # of the failed scores
        self.errors: Counter[str] = Counter()
        # Of each score. The weight of a failed one is negative.
        self.moments, self.weights = array("d"), array("d")
        self._recent: list[tuple[int, float, int, StoredRecord]] = []
        self._count = 0

    def add(self, result: StoredRecord, outcome: str, weight: float) -> None:
        moment = result.moment
        if outcome == "error":
            self.errors[result.error or ""] += 1
        elif outcome != "not_applicable":
            if result.score is not None:
                self.severities[max(math.ceil(result.score * BINS - 1e-9), 1) - 1] += 1
            if result.threshold is not None:
                self.thresholds.add(result.threshold)
            if outcome == "fail":
                self.classifications[result.classification or "none"] += 1
            if moment:
                self.moments.append(moment)
                self.weights.append(weight if outcome == "pass" else -weight)
        self._count += 1
        keep = heapq.heappush if len(self._recent) < RECENT else heapq.heappushpop
        keep(self._recent, (_URGENCY.get(outcome, 0), moment, self._count, result))

    @property
    def recent(self) -> list[StoredRecord]:
        """The latest failed scores, then errors, then the rest."""
        return [entry[-1] for entry in sorted(self._recent, reverse=True)]

    @property
    def threshold(self) -> float | None:
        """None if it changed within the records."""
        return next(iter(self.thresholds)) if len(self.thresholds) == 1 else None

    def over_time(self, start: float, step: float, steps: int) -> list[Tally]:
        periods = [Tally() for _ in range(steps)]
        for moment, weight in zip(self.moments, self.weights, strict=True):
            period = periods[min(int((moment - start) / step), steps - 1)]
            period.count("pass" if weight > 0 else "fail", abs(weight))
        return periods
