"""The Queue protocol on a SQLite file."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import partial
from urllib.parse import quote

import structlog

from evalproc.config.queue import QueueSettings
from evalproc.queue.protocol import (
    DEAD,
    PARTS,
    Consumer,
    Delivery,
    Envelope,
    LaneStatus,
    Owner,
    QueueUnavailable,
)
from evalproc.queue.sqlite.consumer import SqliteConsumer
from evalproc.queue.sqlite.group import ConsumerGroup
from evalproc.queue.sqlite.rebuilding import UNFINISHED, remove_damaged
from evalproc.queue.sqlite.store import PARTITIONS, Damaged, Store, beside, create_file
from evalproc.queue.sqlite.threads import News, StoreThread, translated_errors
from evalproc.queue.writing import Writer
from evalproc.support import counts

TIDY_INTERVAL = 3

_MIN_FREE_DISK = 2**20

log = structlog.get_logger()


class SqliteQueue:
    def __init__(self, settings: QueueSettings) -> None:
        self._settings = settings
        self._path = settings.sqlite.path.resolve()
        self._unfinished_rebuild = beside(self._path, UNFINISHED)
        # Two connections, so that reading never waits for a commit to reach the disk.
        self._reader = StoreThread(self._path)
        self._writer = StoreThread(self._path)
        self._news = News(self._path)
        self._puts = Writer(settings, partial(self._append, limited=False))
        self._intakes = Writer(settings, partial(self._append, limited=True))
        self._consumers: list[Consumer] = []
        self._tidying: asyncio.Task[None] | None = None

    async def start(self, lanes: Sequence[str]) -> None:
        def prepare(store: Store) -> None:
            store.check_usable()
            for lane in (*lanes, PARTS, DEAD):
                store.lane_id(lane)

        if not self._tidying:
            with translated_errors(self._path, opening=True):
                create_file(self._path)
        await self._writer.run(prepare)
        await self._reader.run(Store.newest)  # opened later, it might find the file deleted
        self._tidying = self._tidying or asyncio.create_task(self._keep_tidy())

    async def put(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        return await self._puts.put(envelopes)

    async def intake(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        return await self._intakes.put(envelopes)

    async def consume(self, lane: str, owner: Owner) -> Consumer:
        await self._writer.run(lambda store: store.lane_id(lane))
        with translated_errors(self._path, opening=True):
            group = ConsumerGroup(beside(self._path, "-locks") / f"lane-{quote(lane, safe='')}")
        self._news.start()
        self._consumers.append(SqliteConsumer(lane, owner, group, self._reader, self._writer, self._news))
        return self._consumers[-1]

    async def browse(self, lane: str) -> AsyncIterator[Delivery]:
        everywhere = dict.fromkeys(range(PARTITIONS), 0)
        after, at_end = 0, not self._exists()
        while not at_end:
            page = partial(Store.read, lane=lane, after=after, epochs=everywhere, limit=256, max_bytes=2**21)
            deliveries, at_end = await self._reader.run(page)
            for delivery in deliveries:
                after = delivery.offset
                yield delivery

    async def status(self) -> list[LaneStatus]:
        return await self._reader.run(Store.status) if self._exists() else []

    async def accepting(self) -> bool:
        def check(store: Store) -> None:
            self._check_room(store)
            store.check_usable()

        if not self._exists() or self._intakes.failing:
            return False
        try:
            async with asyncio.timeout(1.8):
                await self._writer.run(check)
            return shutil.disk_usage(self._path).free >= _MIN_FREE_DISK
        except (QueueUnavailable, OSError):
            return False

    async def close(self) -> None:
        if self._tidying:
            self._tidying.cancel()
        await asyncio.gather(*(consumer.close() for consumer in self._consumers))
        await asyncio.gather(self._puts.close(), self._intakes.close())
        await asyncio.gather(self._news.close(), self._reader.close())
        if self._tidying:
            with suppress(QueueUnavailable, TimeoutError):
                await asyncio.wait_for(self._writer.run(Store.tidy), 0.5)
        await self._writer.close()

    def _exists(self) -> bool:
        with translated_errors(self._path, opening=True):
            return bool(self._tidying) or self._path.exists()  # once started, a missing file is made again

    def _check_room(self, store: Store) -> None:
        if self._unfinished_rebuild.exists():
            raise Damaged("an earlier rebuild did not finish")
        if store.waiting_bytes() >= (limit := self._settings.sqlite.max_size):
            raise QueueUnavailable(f"the queue is full: queue.sqlite.max_size is {limit.human_readable()}")

    async def _append(self, envelopes: list[Envelope], *, limited: bool) -> list[Envelope]:
        def append(store: Store) -> dict[str, int]:
            if limited:
                self._check_room(store)
            return store.append(envelopes)

        self._news.tell(await self._writer.run(append))
        return []

    async def _keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(TIDY_INTERVAL)
            cutoff = time.time() - self._settings.dead_retention
            remove_damaged(self._path, before=cutoff)
            with suppress(QueueUnavailable):  # puts and acks report a failing file
                if expired := await self._writer.run(partial(Store.expire_dead_letters, before=cutoff)):
                    log.warning("dead letters passed queue.dead_retention and were deleted", count=expired)
                trim = partial(Store.trim_dead_letters, max_size=self._settings.sqlite.max_dead_size)
                while trimmed := await self._writer.run(trim):
                    counts.jobs_lost.add(DEAD, amount=trimmed)
                    log.error("dead letters passed queue.sqlite.max_dead_size; the oldest were deleted", count=trimmed)
                while await self._writer.run(Store.tidy):  # noqa: ASYNC110
                    await asyncio.sleep(0.02)  # other processes need the write lock too
