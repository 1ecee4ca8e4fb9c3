"""Keeps track of the queued messages of open traces or sessions, and says when each is to be judged.

It holds receipts, not text. A receipt is a message's offset, and times are those at which messages were queued.
A group that has closed rests for a while with its messages still queued, so that a late one finds what came
before it. After a restart they are all delivered again, and the groups close as they did the first time.
"""

from abc import ABC, abstractmethod
from collections import OrderedDict
from heapq import heappop, heappush
from math import inf
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from evalproc.config.reading import JoinSettings
from evalproc.model import Origin

MAX_GROUP_BYTES = 64 * 2**20
"""All of a group's messages are in memory while it is judged."""


class Closing(Struct, gc=False):
    """The messages of a trace or session that is to be judged."""

    receipts: list[int]
    size: int
    cut: bool  # a limit ended the wait
    earlier: list[int] = []  # of a trace that has closed before
    judged: tuple[Origin, ...] = ()  # the roots of its runs then, or a call of a run that had none


class Release(Struct):
    closings: list[Closing] = []
    finished: list[int] = []  # to be acknowledged once the closings' jobs are queued


class Watermark(NamedTuple):
    """An earlier owner of the partition judged all that was due by `time`, of the messages up to `receipt`."""

    receipt: int = -1
    time: float = -inf


class Group(ABC):
    __slots__ = ("last", "newest", "size", "wake")

    def __init__(self) -> None:
        self.size = 0  # of its messages
        self.newest = -1  # receipt
        self.last = -inf  # when the latest message came or, if it has closed since, when that was
        self.wake = inf  # it is not due before this

    @property
    @abstractmethod
    def is_open(self) -> bool:
        """Whether it holds something that has yet to be judged."""

    @property
    @abstractmethod
    def weight(self) -> int:
        """About how many bytes of memory it takes."""

    @abstractmethod
    def receipts(self) -> list[int]: ...

    @abstractmethod
    def is_full(self, settings: JoinSettings) -> bool: ...

    @abstractmethod
    def quiet_at(self, settings: JoinSettings) -> float:
        """When it is complete, if nothing more comes."""

    @abstractmethod
    def too_old_at(self, settings: JoinSettings) -> float: ...

    @abstractmethod
    def close(self, settings: JoinSettings, finished: list[int], *, cut: bool) -> Closing:
        """Adds to `finished` the receipts that it needs no longer."""


G = TypeVar("G", bound=Group)


class Holder(Generic[G]):
    """The groups of one partition. Each receipt comes out once in `Release.finished`."""

    def __init__(self, settings: JoinSettings, done: Watermark, *, soonest: float, keep: float) -> None:
        self._settings = settings
        self._done = done
        self._soonest = soonest  # the least silence after which a group can be complete
        self._keep = keep
        self._open: OrderedDict[bytes, G] = OrderedDict()
        self._resting: OrderedDict[bytes, G] = OrderedDict()
        self._timers: list[tuple[float, bytes]] = []
        self._release = Release()
        self.weight = 0
        self.resting_size = 0

    def __len__(self) -> int:
        return len(self._open)

    def is_open(self, key: bytes) -> bool:
        return key in self._open

    def due(self, now: float) -> Release:
        """Also all that adding and shedding have released since the last call."""
        while self._timers and self._timers[0][0] <= now:
            time, key = heappop(self._timers)
            if (group := self._open.get(key)) and group.wake == time:
                group.wake = inf
                if (due := self._due_at(group)) <= now:
                    self._close(key, due)
                else:
                    self._wake_at(due, key, group)
        while self._resting and next(iter(self._resting.values())).last + self._keep <= now:
            self._forget_oldest()
        release, self._release = self._release, Release()
        return release

    def forget(self, weight: int, resting_size: int) -> None:
        """Gets down to these amounts, as far as forgetting what has closed can do that."""
        while self._resting and (self.weight > weight or self.resting_size > resting_size):
            self._forget_oldest()

    def shed(self, weight: int, now: float) -> None:
        """Gets down to this weight, by judging the oldest as they are if it must."""
        while self.weight > weight:
            if not self._resting:
                self._close(next(iter(self._open)), now, forced=True)
            self._forget_oldest()
        if len(self._timers) > 4 * len(self._open) + 1000:  # a flood must not pile up dead timers either
            self._timers = sorted((group.wake, key) for key, group in self._open.items())

    def _close_if_due(self, key: bytes, now: float, *, only_if_done: bool = False) -> None:
        group = self._open.get(key)
        if not group or group.wake > now:
            return
        due = self._due_at(group)
        if due <= now and (not only_if_done or self._was_done(group, due)):
            self._close(key, due)

    def _take(self, key: bytes) -> G | None:
        """A group is changed only between `_take` and `_put`, which keep the accounts."""
        group = self._open.pop(key, None)
        if group is None and (group := self._resting.pop(key, None)):
            self.resting_size -= group.size
        if group:
            self.weight -= group.weight
        return group

    def _put(self, key: bytes, group: G) -> None:
        self.weight += group.weight
        if group.is_open:
            self._open[key] = group
        else:
            self._resting[key] = group
            self.resting_size += group.size

    def _put_with(self, key: bytes, group: G, receipt: int, size: int, now: float) -> None:
        group.size += size
        group.newest, group.last = receipt, now
        self._put(key, group)
        full = group.size > MAX_GROUP_BYTES or group.is_full(self._settings)
        if full and group.is_open:
            self._close(key, now, forced=True)
        elif full:
            self._forget(key)
        elif group.is_open:
            self._wake_at(min(now + self._soonest, group.too_old_at(self._settings)), key, group)

    def _wake_at(self, time: float, key: bytes, group: G) -> None:
        if time < group.wake:
            group.wake = time
            heappush(self._timers, (time, key))

    def _due_at(self, group: G) -> float:
        return min(group.quiet_at(self._settings), group.too_old_at(self._settings))

    def _was_done(self, group: G, due: float) -> bool:
        return group.newest <= self._done.receipt and due <= self._done.time

    def _close(self, key: bytes, time: float, *, forced: bool = False) -> None:
        group = self._take(key)
        assert group
        cut = forced or time < group.quiet_at(self._settings)
        # A limit may be met at another point when only some messages come again. Twice is better than never.
        repeat = not cut and self._was_done(group, time)
        closing = group.close(self._settings, self._release.finished, cut=cut)
        if not repeat:
            self._release.closings.append(closing)
        group.last, group.wake = time, inf
        self._put(key, group)

    def _forget_oldest(self) -> None:
        self._forget(next(iter(self._resting)))

    def _forget(self, key: bytes) -> None:
        if group := self._take(key):
            self._release.finished += group.receipts()
