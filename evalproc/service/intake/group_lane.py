"""Reads a lane whose messages stay queued while their trace or session is open."""

import asyncio
from abc import abstractmethod
from collections import OrderedDict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any, Generic, TypeVar

from evalproc.assemble.groups import Closing, Holder, Release, Watermark
from evalproc.config.reading import JoinSettings
from evalproc.queue.codec import Undecodable
from evalproc.queue.outages import through_outages
from evalproc.queue.protocol import Consumer, Delivery, Queue
from evalproc.rules.planner import Planner
from evalproc.service.intake.admission import Admission
from evalproc.service.intake.lane_reader import LaneReader
from evalproc.service.intake.routing import Router
from evalproc.support import counts
from evalproc.support.hashing import digest
from evalproc.support.heartbeats import Beat
from evalproc.support.unblocking import for_each

TAKE_LIMIT = 1000
TAKE_BYTES = 4 * 2**20
# All that is held can fall due at once, and one write of it might never end in time.
PER_WRITE = 200
# Of finished traces or judged sessions, which must not fill the queue.
MAX_RESTING_BYTES = 256 * 2**20
_IDLE_INTERVAL = 0.5

M = TypeVar("M")
H = TypeVar("H", bound=Holder[Any])


@dataclass(slots=True, eq=False)
class _Partition(Generic[H]):
    number: int
    holder: H
    epoch: int = 0  # until its first delivery
    newest: int = -1


class HoldingLane(LaneReader, Generic[M, H]):
    """A message is acknowledged only when it is no longer held, so the next owner rebuilds what we forget."""

    resting_room = 1.0  # the part of `join.max_size` past which what has closed is forgotten
    recent_bytes = 0  # of open groups' latest messages are kept at hand, which spares a short wait a second read

    def __init__(self, settings: JoinSettings, admission: Admission, queue: Queue, beat: Beat) -> None:
        super().__init__(settings, admission, queue, beat)
        self._partitions: dict[int, _Partition[H]] = {}
        self._recent: OrderedDict[tuple[_Partition[H], int], tuple[M, int]] = OrderedDict()
        self._recent_size = 0
        # With other waits, groups fall due at other times, and an earlier owner's watermark says nothing.
        self._waits = digest(settings.model_dump_json().encode())[:4].hex()

    @abstractmethod
    def _is_used_by(self, planner: Planner) -> bool: ...

    @abstractmethod
    def _holder(self, done: Watermark) -> H: ...

    @abstractmethod
    def _decode(self, body: bytes) -> M: ...

    @abstractmethod
    def _add(self, holder: H, delivery: Delivery, message: M) -> None: ...

    @abstractmethod
    async def _judge(self, router: Router, closing: Closing, messages: list[M], earlier: list[M]) -> None: ...

    def _is_starting(self) -> bool:
        return False

    def assigned(self, notes: Mapping[int, str], total: int) -> None:
        for number, note in notes.items():
            self._partitions[number] = _Partition(number, self._holder(self._watermark(note)))
        counts.partitions_held.set(self.lane, value=len(self._partitions))

    async def revoked(self, partitions: Collection[int]) -> None:
        for number in partitions:
            self._partitions.pop(number, None)
        counts.partitions_held.set(self.lane, value=len(self._partitions))

    async def run(self) -> None:
        # A config that needs no such lane creates none. What an earlier config left in it is still worked off.
        while not (self._is_used_by(self._admission.planner) or counts.backlog.values.get((self.lane,))):
            self._beat()
            await asyncio.sleep(_IDLE_INTERVAL)
        await super().run()

    def _watermark(self, note: str) -> Watermark:
        with suppress(ValueError):
            waits, receipt, time = note.split()
            if waits == self._waits:
                return Watermark(int(receipt), float(time))
        return Watermark()

    async def _turn(self, consumer: Consumer) -> None:
        undecodable = self._hold(await consumer.take(TAKE_LIMIT, TAKE_BYTES))
        starting = self._is_starting()
        clocks = {it: -inf if starting else consumer.clock(it.number) for it in self._partitions.values()}
        self._shed(consumer)
        releases = {partition: partition.holder.due(now) for partition, now in clocks.items()}
        counts.groups_open.set(self.lane, value=sum(len(partition.holder) for partition in releases))
        for closings in _in_writes(releases):
            self._beat()
            await self._queue_jobs(consumer, closings)
        for partition, release in releases.items():
            if self._is_ours(partition):
                if release.closings and not starting:
                    consumer.note(partition.number, f"{self._waits} {partition.newest} {clocks[partition]!r}")
                for receipt in release.finished:
                    consumer.ack(_delivery(partition, receipt))
        await self._bury(consumer, undecodable)

    def _is_ours(self, partition: _Partition[H]) -> bool:
        return self._partitions.get(partition.number) is partition

    def _hold(self, deliveries: list[Delivery]) -> list[tuple[Delivery, str]]:
        """Returns those that cannot be read. It never awaits, so no rebalance comes between taking and holding."""
        undecodable = []
        for delivery in deliveries:
            partition = self._partitions[delivery.partition]
            if partition.epoch not in (0, delivery.epoch):  # its log was made anew, and our receipts name nothing
                partition = self._partitions[partition.number] = _Partition(partition.number, self._holder(Watermark()))
            partition.epoch, partition.newest = delivery.epoch, delivery.offset
            try:
                message = self._decode(delivery.body)
            except Undecodable as error:
                undecodable.append((delivery, str(error)))
                continue
            self._add(partition.holder, delivery, message)
            if self.recent_bytes and partition.holder.is_open(delivery.key):  # the others may never be needed
                self._recent[partition, delivery.offset] = message, len(delivery.body)
                self._recent_size += len(delivery.body)
        while self._recent_size > self.recent_bytes:
            self._recent_size -= self._recent.popitem(last=False)[1][1]
        return undecodable

    def _shed(self, consumer: Consumer) -> None:
        holders = {number: partition.holder for number, partition in self._partitions.items()}
        weight = sum(holder.weight for holder in holders.values())
        resting_size = sum(holder.resting_size for holder in holders.values())
        limit, queue = self._settings.max_size, self._admission.planner.settings.queue
        resting_limit = MAX_RESTING_BYTES if queue.kafka else min(MAX_RESTING_BYTES, queue.sqlite.max_size // 4)
        for number, holder in holders.items():
            share, resting_share = holder.weight / (weight or 1), holder.resting_size / (resting_size or 1)
            holder.forget(round(share * limit * self.resting_room), round(resting_share * resting_limit))
            holder.shed(round(share * limit), consumer.clock(number))

    async def _queue_jobs(self, consumer: Consumer, closings: list[tuple[_Partition[H], Closing]]) -> None:
        messages = await self._messages(consumer, closings)
        router = Router(self._admission.planner)

        async def judge(item: tuple[_Partition[H], Closing]) -> None:
            partition, closing = item
            own, earlier = (
                [messages[partition.number, it] for it in receipts if (partition.number, it) in messages]
                for receipts in (closing.receipts, closing.earlier)
            )
            closing.cut |= len(own) < len(closing.receipts)  # the queue has lost some
            if own and self._is_ours(partition):
                await self._judge(router, closing, own, earlier)

        await router.each(closings, judge)
        await through_outages(partial(router.batch.store, self._queue.put), self._beat)

    async def _messages(
        self, consumer: Consumer, closings: list[tuple[_Partition[H], Closing]]
    ) -> dict[tuple[int, int], M]:
        messages: dict[tuple[int, int], M] = {}
        to_read = []
        for partition, closing in closings:
            for receipt in (*closing.earlier, *closing.receipts) if self._is_ours(partition) else ():
                if recent := self._recent.pop((partition, receipt), None):
                    messages[partition.number, receipt] = recent[0]
                    self._recent_size -= recent[1]
                else:
                    to_read.append(_delivery(partition, receipt))

        async def decode(delivery: Delivery) -> None:
            with suppress(Undecodable):  # it was read once, so it has been damaged since
                messages[delivery.partition, delivery.offset] = self._decode(delivery.body)

        if to_read:
            deliveries = await through_outages(partial(consumer.read_back, to_read), self._beat)
            await for_each(deliveries, decode, side_by_side=False)
        return messages


def _delivery(partition: _Partition[H], receipt: int) -> Delivery:
    return Delivery(partition.number, receipt, b"", b"", 0, partition.epoch)


def _in_writes(releases: Mapping[_Partition[H], Release]) -> Iterator[list[tuple[_Partition[H], Closing]]]:
    some: list[tuple[_Partition[H], Closing]] = []
    size = 0
    for partition, release in releases.items():
        for closing in release.closings:
            some.append((partition, closing))
            size += closing.size
            if len(some) == PER_WRITE or size > TAKE_BYTES:
                yield some
                some, size = [], 0
    if some:
        yield some
