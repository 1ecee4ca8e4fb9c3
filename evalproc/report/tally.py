"""The one way in which records add up to a pass rate, for every command."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from evalproc.emit import fields

Z_95 = 1.959964
_TINY = 1e-30


def effective_count(
    passed: Any, failed: Any, passed_squares: Any, failed_squares: Any, larger: Callable[[Any, Any], Any] = max
) -> Any:
    """How many scores of equal weight would tell as much. With `numpy.maximum`, it takes arrays.

    That is Kish's figure, or less where the rarer outcome has the heavier weights.
    """
    by_outcome = (passed_squares * failed**2 + failed_squares * passed**2) / larger(passed * failed, _TINY)
    return (passed + failed) ** 2 / larger(larger(passed_squares + failed_squares, by_outcome), _TINY)


@dataclass(slots=True)
class ScoreWeights:
    """Sums over scores, each of which stands for one over its sample rate."""

    passed: float = 0
    failed: float = 0
    passed_squares: float = 0
    failed_squares: float = 0

    def __add__(self, other: "ScoreWeights") -> "ScoreWeights":
        return ScoreWeights(
            self.passed + other.passed,
            self.failed + other.failed,
            self.passed_squares + other.passed_squares,
            self.failed_squares + other.failed_squares,
        )

    @property
    def total(self) -> float:
        return self.passed + self.failed

    @property
    def pass_rate(self) -> float:
        return self.passed / self.total

    @property
    def effective_count(self) -> float:
        return float(effective_count(self.passed, self.failed, self.passed_squares, self.failed_squares))

    def interval(self, z: float = Z_95) -> tuple[float, float]:
        """Wilson's, which stays honest near 0% and 100%."""
        rate, pull = self.pass_rate, z**2 / self.effective_count
        middle = (rate + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
        return max(0, min(rate, middle - reach)), min(1, max(rate, middle + reach))


@dataclass(slots=True)
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)  # pass, fail, not_applicable and error
    weights: ScoreWeights = field(default_factory=ScoreWeights)
    cost: float | None = None  # None while no record had a price
    unpriced: int = 0  # scores by a model that has no price
    errors: dict[str, str] = field(default_factory=dict)  # the first message of each `error.type`
    of_shadows: bool = False  # whether a shadow's records count for more than their cost

    def absorb(self, other: "Tally") -> None:
        self.outcomes.update(other.outcomes)
        self.weights += other.weights
        self.unpriced += other.unpriced
        self.errors = other.errors | self.errors
        self.charge(other.cost)

    def add(self, record: Mapping[str, Any]) -> None:
        """Takes the fields of a record."""
        self.charge(record.get(fields.COST))
        if fields.SCORE in record and fields.JUDGE_MODEL in record and fields.COST not in record:
            self.unpriced += 1
        if record.get(fields.SHADOW) and not self.of_shadows:
            return
        if fields.ERROR_TYPE in record:
            self.errors.setdefault(record[fields.ERROR_TYPE], record.get(fields.ERROR_MESSAGE, ""))
        weight = 1 / record.get(fields.SAMPLE_RATE, 1)
        self.count(record.get(fields.LABEL, "error"), 1, weight, weight**2)

    def count(self, outcome: str, records: int, weight: float, squares: float) -> None:
        """Several records of one outcome, with the sums of their weights and of the squares of those."""
        self.outcomes[outcome] += records
        if outcome == "pass":
            self.weights.passed += weight
            self.weights.passed_squares += squares
        elif outcome == "fail":
            self.weights.failed += weight
            self.weights.failed_squares += squares

    def charge(self, cost: float | None) -> None:
        if cost is not None:
            self.cost = (self.cost or 0) + cost

    @property
    def scores(self) -> int:
        return self.outcomes["pass"] + self.outcomes["fail"]

    @property
    def pass_rate(self) -> float | None:
        return self.weights.pass_rate if self.scores else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Of the pass rate, at 95%."""
        return self.weights.interval() if self.scores else None
