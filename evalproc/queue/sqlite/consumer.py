"""Reads one lane of the file, oldest message first."""

import asyncio
from collections.abc import Sequence

import structlog

from evalproc.queue.consuming import READ_AHEAD_BYTES, READ_AHEAD_MESSAGES, ReadAheadConsumer
from evalproc.queue.protocol import Delivery, Owner, QueueUnavailable
from evalproc.queue.sqlite.group import ConsumerGroup
from evalproc.queue.sqlite.store import PARTITIONS
from evalproc.queue.sqlite.threads import News, StoreThread

_REBALANCE_INTERVAL = 0.25

log = structlog.get_logger()


class SqliteConsumer(ReadAheadConsumer):
    store_interval = 0.2

    def __init__(
        self, lane: str, owner: Owner, group: ConsumerGroup, reader: StoreThread, writer: StoreThread, news: News
    ) -> None:
        super().__init__(lane, owner)
        self._group = group
        self._reader = reader
        self._writer = writer
        self._news = news
        self._cursor = 0  # the id up to which our partitions have been read
        self._cursor_time = 0.0
        self._offered: dict[int, int] = {}  # the last id of each partition, since the cursor can go back
        self._finished: list[int] = []
        self._notes: dict[int, str] = {}
        self._wake = asyncio.Event()
        news.arrivals[lane].add(self._wake)
        self._spawn(self._follow_group())
        self._spawn(self._read_ahead())

    async def read_back(self, receipts: Sequence[Delivery]) -> list[Delivery]:
        return await self._reader.run(lambda store: store.read_back(receipts))

    def _finish(self, delivery: Delivery) -> None:
        self._finished.append(delivery.offset)

    def _keep_note(self, partition: int, text: str) -> None:
        self._notes[partition] = text

    async def _store(self) -> None:
        finished = self._finished.copy()
        notes = {partition: text for partition, text in self._notes.items() if partition in self._held}
        if finished or notes:
            await self._writer.run(lambda store: store.settle(self._lane, finished, notes))
        del self._finished[: len(finished)]
        self._notes = dict(self._notes.items() - notes.items())

    def _read_up_to(self, partition: int) -> float:
        return max(self._cursor_time, self._news.nothing_after(self._lane, self._cursor))

    async def _leave(self) -> None:
        self._news.arrivals[self._lane].discard(self._wake)
        self._group.leave()

    async def _follow_group(self) -> None:
        while True:
            try:
                await self._rebalance()
            except (OSError, QueueUnavailable) as error:
                log.warning("cannot share out the lane", lane=self._lane, cause=str(error))
                await asyncio.sleep(2)
            await asyncio.sleep(_REBALANCE_INTERVAL)

    async def _rebalance(self) -> None:
        share = self._group.share()
        await self._give_up(self._held.keys() - share)
        self._group.keep_only(share)
        if gained := list(filter(self._group.acquire, sorted(share - self._held.keys()))):
            notes, newest = await self._reader.run(lambda store: (store.notes(self._lane), store.newest()))
            self._news.tell(newest)
            self._cursor, self._cursor_time = 0, 0
            for partition in gained:
                self._offered[partition] = 0
                self._notes.pop(partition, None)
            self._gain({partition: notes.get(partition, "") for partition in gained}, PARTITIONS)
            self._wake.set()

    def _readable(self) -> dict[int, int]:
        return {partition: held.epoch for partition, held in self._held.items() if not held.leaving}

    async def _read_ahead(self) -> None:
        while True:
            if self._full:
                self._drained.clear()
                await self._drained.wait()
            elif self._cursor >= self._news.newest[self._lane] or all(held.leaving for held in self._held.values()):
                self._wake.clear()
                await self._wake.wait()
            else:
                try:
                    await self._read()
                except QueueUnavailable as error:
                    log.warning("cannot read the queue", lane=self._lane, cause=str(error))
                    await asyncio.sleep(2)

    async def _read(self) -> None:
        epochs, after, newest = self._readable(), self._cursor, self._news.newest[self._lane]
        deliveries, at_end = await self._reader.run(
            lambda store: store.read(self._lane, after, epochs, READ_AHEAD_MESSAGES // 2, READ_AHEAD_BYTES // 2)
        )
        if epochs != self._readable():
            return  # a rebalance came between; read again for the partitions we hold now
        if deliveries:
            self._cursor, self._cursor_time = deliveries[-1].offset, deliveries[-1].appended_at
        if at_end:
            self._cursor = max(self._cursor, newest)
        fresh = [delivery for delivery in deliveries if delivery.offset > self._offered[delivery.partition]]
        self._offered.update({delivery.partition: delivery.offset for delivery in fresh})
        self._offer(fresh)
