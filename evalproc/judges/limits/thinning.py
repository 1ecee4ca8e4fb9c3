"""What share of its jobs a judge can pay for, so that a budget lasts its period and is used up."""

from collections import deque
from itertools import islice

_SLOTS = 96  # in a period
_RECENT = 4  # slots that show the present rate
# While traffic has not shown that it costs more than the budget, this much may go in a burst.
_HEAD_START = 0.25
_TOO_MUCH = 1.1
_SPARE = 0.05  # of the mean rate, kept for hours that were quiet the last time
_OVERTIME = 0.01  # of a period, so that money is left for its last jobs


class Thinning:
    """Expects the rest of this period to go as the last one did, corrected by how the present differs from it.

    All amounts are shares of the budget.
    """

    def __init__(self, period: float) -> None:
        self._period = period
        self._slot = 0
        self._demand = deque([0.0] * (_SLOTS + _RECENT), _SLOTS + _RECENT)  # of the slots before this one
        self._now = 0.0  # this slot's
        self._recent = self._recent_before = self._same_before = self._rest_before = self._whole = 0.0

    def chance(self, cost: float, left: float, time: float) -> float:
        """Counts one more job of this cost, and gives the chance at which to judge it."""
        self._turn(int(time * _SLOTS // self._period))
        self._now += cost
        if left <= 0:
            return 0.0
        to_go = 1 - time % self._period / self._period
        whole = self._whole + self._now
        if whole <= _TOO_MUCH and left >= (1 - _HEAD_START) * to_go:
            return 1.0
        into_slot = time * _SLOTS / self._period % 1
        recent = self._recent + self._now
        before = self._recent_before + self._same_before * into_slot
        expected = self._rest_before + self._same_before * (1 - into_slot)
        window = (_RECENT + into_slot) / _SLOTS
        if recent < before:
            expected *= recent / before
        else:
            expected += (recent - before) / window * to_go
        # A quiet hour gets its even share, and does not save for a peak that may not come again.
        expected = min(expected, recent / window * to_go)
        expected += _SPARE * whole * to_go + _OVERTIME * max(whole, recent / window)
        return min(1.0, left / expected) if expected else 1.0

    def _turn(self, slot: int) -> None:
        if slot == self._slot:
            return
        if slot > self._slot:
            self._demand.append(self._now)
            self._demand.extend([0.0] * min(slot - self._slot - 1, len(self._demand)))
            self._now = 0.0
        self._slot = slot
        self._recent = self._sum(_SLOTS, _RECENT)
        self._recent_before = self._sum(0, _RECENT)
        self._same_before = self._demand[_RECENT]
        self._rest_before = self._sum(_RECENT + 1, _SLOTS - 1 - slot % _SLOTS)
        self._whole = self._sum(_RECENT + 1, _SLOTS - 1)

    def _sum(self, first: int, count: int) -> float:
        return sum(islice(self._demand, first, first + count))
