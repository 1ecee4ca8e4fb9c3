"""The consuming side that both backends share: read a little ahead, and store acks at a steady pace."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

import structlog

from evalproc.queue.protocol import Delivery, Owner, QueueUnavailable

READ_AHEAD_MESSAGES = 512
READ_AHEAD_BYTES = 4 * 2**20
# What a crash would make us do again. Storing acks lifts this limit, so no unfinished message can hold it.
MAX_UNSTORED_ACKS = 10_000

_TAKE_WAIT = 0.5
_REVOKE_TIMEOUT = 6
_LAST_STORE_TIMEOUT = 2

log = structlog.get_logger()


async def wait_until_set(event: asyncio.Event, timeout: float) -> None:
    """Waits for the next `set()`, or the timeout."""
    event.clear()
    with suppress(TimeoutError):
        async with asyncio.timeout(timeout):
            await event.wait()


@dataclass(slots=True)
class Holding:
    """One partition, for as long as it is ours."""

    epoch: int
    leaving: bool = False
    unread: int = 0  # read ahead and not yet taken
    clock: float = 0


class ReadAheadConsumer(ABC):
    """A backend's tasks fill the inbox and follow the group, so `take` never waits on I/O."""

    store_interval: float

    def __init__(self, lane: str, owner: Owner) -> None:
        self._lane = lane
        self._owner = owner
        self._held: dict[int, Holding] = {}
        self._epochs = count(1)
        self._inbox: deque[Delivery] = deque()
        self._inbox_bytes = 0
        self._unstored_acks = 0
        self._arrived = asyncio.Event()
        self._drained = asyncio.Event()
        self._acked = asyncio.Event()
        self._changed = asyncio.Event()
        self._storing = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []
        self._closed = False
        self._spawn(self._store_steadily())

    @abstractmethod
    async def read_back(self, receipts: Sequence[Delivery]) -> list[Delivery]: ...

    @abstractmethod
    def _finish(self, delivery: Delivery) -> None:
        """Remember an ack for the next `_store`."""

    @abstractmethod
    def _keep_note(self, partition: int, text: str) -> None:
        """Remember a note for the next `_store`."""

    @abstractmethod
    async def _store(self) -> None:
        """Store acks and notes, or raise QueueUnavailable and keep them."""

    @abstractmethod
    def _read_up_to(self, partition: int) -> float:
        """The time before which every message of a partition has reached the inbox."""

    @abstractmethod
    async def _leave(self) -> None:
        """Leave the group, in bounded time."""

    async def take(self, limit: int, max_bytes: int) -> list[Delivery]:
        for task in self._tasks:
            if task.done() and not task.cancelled():
                task.result()  # a bug in the background must not look like an empty lane
        if limit <= 0:
            await wait_until_set(self._acked, _TAKE_WAIT)  # an ack is a sign that the caller has room again
            return []
        if not self._inbox or self._unstored_acks >= MAX_UNSTORED_ACKS:
            await wait_until_set(self._arrived, _TAKE_WAIT)
            if self._unstored_acks >= MAX_UNSTORED_ACKS:
                return []
        inbox, size = self._inbox, 0
        taken: list[Delivery] = []
        while inbox and len(taken) < limit and (not taken or size + len(inbox[0].body) <= max_bytes):
            delivery = inbox.popleft()
            taken.append(delivery)
            size += len(delivery.body)
            holding = self._held[delivery.partition]
            holding.unread -= 1
            holding.clock = max(holding.clock, delivery.appended_at)
        self._inbox_bytes -= size
        if len(inbox) <= READ_AHEAD_MESSAGES // 2 and self._inbox_bytes <= READ_AHEAD_BYTES // 2:
            self._drained.set()
        return taken

    def ack(self, delivery: Delivery) -> None:
        holding = self._held.get(delivery.partition)
        if holding and holding.epoch == delivery.epoch:
            self._finish(delivery)
            self._unstored_acks += 1
            self._changed.set()
        self._acked.set()

    def note(self, partition: int, text: str) -> None:
        if partition in self._held:
            self._keep_note(partition, text)
            self._changed.set()

    def clock(self, partition: int) -> float:
        holding = self._held.get(partition)
        if holding is None:
            return 0
        if not holding.unread and not holding.leaving:
            holding.clock = max(holding.clock, self._read_up_to(partition))
        return holding.clock

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._drop_unread(list(self._held))
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks, timeout=1)
        await self._store_last()
        self._held.clear()
        await self._leave()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs work that `close` ends, and whose failure `take` raises."""
        task = asyncio.create_task(work)
        self._tasks = [task, *(old for old in self._tasks if not old.done() or old.exception())]
        return task

    @property
    def _full(self) -> bool:
        return len(self._inbox) >= READ_AHEAD_MESSAGES or self._inbox_bytes >= READ_AHEAD_BYTES

    def _offer(self, deliveries: Iterable[Delivery]) -> None:
        for delivery in deliveries:
            self._inbox.append(delivery)
            self._inbox_bytes += len(delivery.body)
            self._held[delivery.partition].unread += 1
        if self._inbox:
            self._arrived.set()

    def _gain(self, notes: Mapping[int, str], total: int) -> None:
        epoch = next(self._epochs)
        self._held.update({partition: Holding(epoch) for partition in notes})
        self._owner.assigned(notes, total)

    async def _give_up(self, partitions: Collection[int]) -> None:
        """Lets the owner finish with these partitions, and stores what it finished."""
        if not partitions:
            return
        self._drop_unread(partitions)
        try:
            async with asyncio.timeout(_REVOKE_TIMEOUT):
                await self._owner.revoked(partitions)
        except TimeoutError:
            log.warning("unfinished messages move to another consumer", lane=self._lane)
        await self._store_last()
        for partition in partitions:
            self._held.pop(partition, None)

    def _drop_unread(self, partitions: Collection[int]) -> None:
        for partition in partitions:
            self._held[partition].leaving = True
        self._inbox = deque(delivery for delivery in self._inbox if delivery.partition not in partitions)
        self._inbox_bytes = sum(len(delivery.body) for delivery in self._inbox)
        self._drained.set()

    async def _store_now(self) -> None:
        async with self._storing:
            acks = self._unstored_acks
            await self._store()
            if self._unstored_acks >= MAX_UNSTORED_ACKS:
                self._arrived.set()
            self._unstored_acks = max(0, self._unstored_acks - acks)

    async def _store_last(self) -> None:
        try:
            async with asyncio.timeout(_LAST_STORE_TIMEOUT):
                await self._store_now()
        except (QueueUnavailable, TimeoutError):
            if self._unstored_acks:
                log.warning("finished messages may come again", lane=self._lane, count=self._unstored_acks)

    async def _store_steadily(self) -> None:
        failing = False
        while True:
            await self._changed.wait()
            await asyncio.sleep(0.5 if failing else self.store_interval)
            self._changed.clear()
            try:
                await self._store_now()
                failing = False
            except QueueUnavailable as error:
                if not failing:
                    log.warning("acknowledgements wait for the queue", lane=self._lane, cause=str(error))
                failing = True
                self._changed.set()
