"""A cap on a judge's spending that holds across workers and restarts with no further server.

Each partition of the judge's lane owns an equal share, and its note in the queue says how much of that is
spent. A worker pools the shares that it holds.
"""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

import structlog

from evalproc.config.judges import BudgetSettings
from evalproc.judges.limits.thinning import Thinning
from evalproc.support import counts

log = structlog.get_logger()

_PERIOD = {"hour": 3600, "day": 86400}
_TRIAL = 5  # seconds for which a request goes alone, until a reply has shown what one really costs
_MOST_IN_DOUBT = 0.05  # of a budget, that requests with no reply can take
_SKEW = 300  # seconds by which another worker's clock may be ahead
_PERIODS_KEPT = 4


class Budget:
    def __init__(self, judge: str, settings: BudgetSettings, clock: Callable[[], float] = time.time) -> None:
        self.on_note: Callable[[int, str], None] | None = None
        self._judge = judge
        self.settings = settings
        self._clock = clock
        self._period = _PERIOD[settings.per]
        self._start = 0  # of the current period
        self._share = 0.0
        self._held: set[int] = set()
        self._spent: defaultdict[int, float] = defaultdict(float)  # also of partitions that we gave up
        self._other_periods: dict[int, defaultdict[int, float]] = {}  # in case the clock comes back to one
        self._pool = 0.0  # spent of the shares that we hold
        self._owed = 0.0  # settled while we held none
        self._reserved = 0.0
        self._usual = 0.0  # what recent requests cost at most
        self._billed = self._estimated = 0.0  # of recent requests, to correct the estimates by
        self._in_doubt = 0.0
        self._thinning = Thinning(self._period)
        self._thins = False
        self._trial_ends = 0.0
        self._is_spent = False
        self._waiting = asyncio.Lock()
        self._changed = asyncio.Event()

    def adopt(self, notes: Mapping[int, str], total: int) -> None:
        self._turn_period()
        self._share = self.settings.usd / total
        for partition, note in notes.items():
            self._held.add(partition)
            self._spent[partition] = max(self._spent[partition], self._read(note))
            if self._spent[partition]:
                self._write(partition)
        owed, self._owed = self._owed, 0.0
        self._charge(owed)

    def release(self, partitions: Collection[int]) -> None:
        self._held.difference_update(partitions)
        self._refresh()

    async def reserve(self, estimate: float, *, wait: bool) -> float | None:
        """Sets money aside for one request, and says how much. None if it is spent and `wait` is false."""
        return self._set_aside(estimate) if await self._wait_for_room(wait) else None

    async def reserve_by_chance(self, estimate: float, draw: float) -> tuple[float | None, float]:
        """`reserve`, for only as large a share of the draws as the budget can pay for. Also gives that share."""
        await self._wait_for_room(False)
        cost = estimate * self._billed / self._estimated if self._estimated else estimate
        left = 0 if self._is_spent else 1 - (self._pool + self._reserved) / self._limit
        chance = self._thinning.chance(cost / self._limit, left, self._clock())
        counts.budget_sample_rate.set(self._judge, value=chance)
        if chance < 1 and not self._thins:
            self._thins = True
            log.warning("judge samples", judge=self._judge, cause="traffic costs more than the budget")
        return self._set_aside(estimate) if draw < chance else None, chance

    def settle(self, reserved: float, estimate: float, cost: float | None) -> None:
        """`cost` is None for a request that got no reply, and may be billed all the same."""
        self._turn_period()
        self._reserved = max(0.0, self._reserved - reserved)
        self._trial_ends = 0.0
        if cost is None:
            # A judge that hangs bills nothing, and must not use up the budget by hanging.
            cost = max(0.0, min(estimate, _MOST_IN_DOUBT * self._limit - self._in_doubt))
            self._in_doubt += cost
        elif cost:
            self._usual = max(cost, 0.9 * self._usual)
            self._billed, self._estimated = 0.99 * self._billed + cost, 0.99 * self._estimated + estimate
        self._charge(cost)

    @property
    def is_empty(self) -> bool:
        return self._is_spent or not self._held

    @property
    def _limit(self) -> float:
        return self._share * len(self._held)

    async def _wait_for_room(self, even_if_spent: bool) -> bool:
        async with self._waiting:  # so that a change wakes one waiter, not all
            while True:
                self._turn_period()
                if self._has_room():
                    return True
                if self._is_spent and not even_if_spent:
                    return False
                self._changed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(1):
                        await self._changed.wait()

    def _set_aside(self, estimate: float) -> float:
        if estimate and not self._usual:
            self._trial_ends = time.monotonic() + _TRIAL
        amount = max(estimate, self._usual)
        self._reserved += amount
        return amount

    def _has_room(self) -> bool:
        if self._is_spent or time.monotonic() < self._trial_ends:
            return False
        return self._pool + self._reserved < self._limit

    def _charge(self, cost: float) -> None:
        # The emptiest share pays, and only up to its size, so that none is overdrawn while another has room.
        while cost > 0 and self._held:
            partition = min(self._held, key=self._spent.__getitem__)
            room = self._share - self._spent[partition]
            part = min(cost, room) if room > 1e-12 else cost
            self._spent[partition] += part
            cost -= part
            self._write(partition)
        self._owed += cost
        self._refresh()

    def _read(self, note: str) -> float:
        with suppress(ValueError):
            start, spent = map(float, note.split())
            if self._start <= start <= self._clock() + _SKEW and math.isfinite(spent):
                return spent
        return 0.0

    def _write(self, partition: int) -> None:
        if self.on_note:
            self.on_note(partition, f"{self._start} {self._spent[partition]:.12g}")

    def _turn_period(self) -> None:
        start = int(self._clock() // self._period * self._period)
        if start == self._start:
            return
        if self._spent:
            self._other_periods[self._start] = self._spent
        self._start = start
        self._spent = self._other_periods.pop(start, defaultdict(float))
        if len(self._other_periods) > _PERIODS_KEPT:
            del self._other_periods[next(iter(self._other_periods))]
        for partition in self._held.intersection(self._spent):
            self._write(partition)
        self._owed = self._in_doubt = 0.0
        self._thins = False
        self._refresh()

    def _refresh(self) -> None:
        self._pool = sum(map(self._spent.__getitem__, self._held))
        counts.budget_limit.set(self._judge, value=self._limit)
        counts.budget_spent.set(self._judge, value=self._pool)
        self._changed.set()
        is_spent = bool(self._held) and self._pool >= self._limit - 1e-11
        if is_spent == self._is_spent:
            return
        self._is_spent = is_spent
        counts.judge_paused.set(self._judge, "budget_spent", value=int(is_spent))
        if is_spent:
            log.warning("judge paused", judge=self._judge, cause="budget_spent", then=self.settings.then)
        elif self._held:
            log.info("judge resumed", judge=self._judge, cause="budget_spent")
