"""Whether a pass rate moved by more than chance."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from evalproc.report.tally import Tally

# The chance of a false alarm, shared among all the pass rates that one command holds against each other.
FALSE_CHANGE = 0.01


def critical_z(chance: float) -> float:
    """How many standard errors, either way, chance alone passes that often."""
    return -NormalDist().inv_cdf(chance / 2)


@dataclass(frozen=True, slots=True)
class Change:
    evaluator: str
    before: Tally
    after: Tally
    among: int  # how many changes are looked at
    service: str | None = None  # where the change is that of one service

    @property
    def confidence(self) -> float:
        return 1 - FALSE_CHANGE / self.among

    @property
    def difference(self) -> float | None:
        """None unless both sides have a score."""
        before, after = self.before.pass_rate, self.after.pass_rate
        return None if before is None or after is None else after - before

    @property
    def interval(self) -> tuple[float, float] | None:
        """Of the difference: Newcombe's, from the two Wilson intervals."""
        if (difference := self.difference) is None:
            return None
        z = critical_z(1 - self.confidence)
        before, after = self.before.weights, self.after.weights
        (before_low, before_high), (after_low, after_high) = before.interval(z), after.interval(z)
        return (
            difference - math.hypot(after.pass_rate - after_low, before_high - before.pass_rate),
            difference + math.hypot(after_high - after.pass_rate, before.pass_rate - before_low),
        )

    @property
    def significant(self) -> bool:
        low, high = self.interval or (0, 0)
        return low > 0 or high < 0

    @property
    def is_worse(self) -> bool:
        return self.significant and (self.difference or 0) < 0
