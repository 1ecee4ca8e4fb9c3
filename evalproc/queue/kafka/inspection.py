"""Looks at lanes without joining their groups."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition

from evalproc.queue.kafka.clients import Brokers, Reconnecting
from evalproc.queue.kafka.consumer import as_delivery
from evalproc.queue.kafka.progress import Progress
from evalproc.queue.kafka.topics import TIMEOUT, Topics
from evalproc.queue.protocol import Delivery, LaneStatus

_Extent = tuple[Progress, int]  # what is finished in a partition, and its end offset


def _reader(brokers: Brokers, fetch_bytes: int) -> Reconnecting:
    return Reconnecting(
        brokers,
        AIOKafkaConsumer,
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        fetch_max_wait_ms=20,
        max_partition_fetch_bytes=fetch_bytes,
        request_timeout_ms=5000,
    )


def _read_from(client: Any, where: TopicPartition, offset: int) -> None:
    client.seek(where, offset)
    client.resume(where)


class Inspector:
    def __init__(self, brokers: Brokers, topics: Topics) -> None:
        self._brokers = brokers
        self._topics = topics
        self._reader = _reader(brokers, fetch_bytes=1)  # a broker always sends at least one batch
        self._busy = asyncio.Lock()
        # The place and the time of each partition's oldest message, so that a stalled lane is not fetched again.
        self._oldest: dict[TopicPartition, tuple[object, float]] = {}

    async def status(self) -> list[LaneStatus]:
        async with self._busy:
            lanes = await self._topics.lanes()
            extents = await self._extents(self._reader, lanes)
            async with self._reader.use(TIMEOUT) as client:
                for where, (progress, end) in extents.items():
                    place = progress.topic_id, progress.commit_point
                    if not progress.backlog(end):
                        self._oldest.pop(where, None)
                    elif where not in self._oldest or self._oldest[where][0] != place:
                        _read_from(client, where, progress.commit_point)
                        self._oldest[where] = place, (await client.getone(where)).timestamp / 1000
                        client.pause(where)
            now = time.time()
            return [
                LaneStatus(
                    lane,
                    sum(progress.backlog(end) for progress, end in map(extents.__getitem__, partitions)),
                    max([0, *(now - self._oldest[where][1] for where in partitions if where in self._oldest)]),
                )
                for lane, partitions in sorted(lanes.items())
            ]

    async def browse(self, lane: str) -> AsyncIterator[Delivery]:
        partitions = (await self._topics.lanes()).get(lane, [])
        reader = _reader(self._brokers, fetch_bytes=2**20)
        try:
            for where, (progress, end) in (await self._extents(reader, {lane: partitions})).items():
                position = progress.commit_point
                while position < end:
                    async with reader.use(TIMEOUT) as client:
                        if where in client.paused():
                            _read_from(client, where, position)
                        record = await client.getone(where)
                        if (position := record.offset + 1) >= end:
                            client.pause(where)
                    if record.offset < end and progress.admit(record.offset):
                        progress.finish(record.offset)
                        yield as_delivery(record, 0, where.partition)
        finally:
            await reader.close()

    async def close(self) -> None:
        await self._reader.close()

    async def _extents(
        self, reader: Reconnecting, lanes: dict[str, list[TopicPartition]]
    ) -> dict[TopicPartition, _Extent]:
        """Leaves the reader with every partition assigned and paused."""
        progress: dict[TopicPartition, Progress] = {}
        for lane, partitions in lanes.items():
            if partitions:
                progress |= await self._topics.progress(lane, partitions)
        if not progress:
            return {}
        async with reader.use(TIMEOUT) as client:
            if client.assignment() != progress.keys():
                client.assign(list(progress))
                client.pause(*progress)
            firsts = await client.beginning_offsets(list(progress))
            ends = await client.end_offsets(list(progress))
        for where, first in firsts.items():
            progress[where].write_off(0, first)
        return {where: (progress[where], end) for where, end in ends.items()}
