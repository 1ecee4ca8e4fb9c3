"""The Queue protocol on Apache Kafka."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any

from aiokafka import AIOKafkaProducer
from aiokafka.errors import MessageSizeTooLargeError, RecordListTooLargeError

from evalproc.config.queue import KafkaSettings, QueueSettings
from evalproc.queue.kafka.clients import Brokers, Reconnecting
from evalproc.queue.kafka.consumer import KafkaConsumer
from evalproc.queue.kafka.inspection import Inspector
from evalproc.queue.kafka.topics import TIMEOUT, Topics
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
from evalproc.queue.writing import PUT_TIMEOUT, Writer, partition_of

_WRITE_TIMEOUT = PUT_TIMEOUT - 0.2  # so that the caller hears the cause, and not only that time ran out
_SAFE_REQUEST_SIZE = 900_000  # Event Hubs hangs up on a request over 1 MB

_Round = defaultdict[tuple[str, int], list[Envelope]]  # by lane and partition


class KafkaQueue:
    def __init__(self, settings: QueueSettings, kafka: KafkaSettings) -> None:
        self._brokers = Brokers(kafka)
        self._topics = Topics(settings, kafka, self._brokers)
        self._inspector = Inspector(self._brokers, self._topics)
        # Not idempotent: that producer retries for ever and can wedge after an outage. Repeats do no harm.
        self._producer = Reconnecting(
            self._brokers,
            AIOKafkaProducer,
            acks="all",
            compression_type=None if kafka.compression == "none" else kafka.compression,
            max_batch_size=2**19,
            request_timeout_ms=3000,
        )
        self._round_size = max(settings.max_message_size, _SAFE_REQUEST_SIZE)
        self._writer = Writer(settings, self._write)
        self._consumers: list[Consumer] = []

    async def start(self, lanes: Sequence[str]) -> None:
        every_lane = [*lanes, PARTS, DEAD]
        await self._topics.ensure(every_lane)
        async with self._producer.use(TIMEOUT) as producer:
            await asyncio.gather(*(producer.partitions_for(self._topics.name(lane)) for lane in every_lane))

    async def put(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        return await self._writer.put(envelopes)

    async def intake(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        return await self._writer.put(envelopes)

    async def consume(self, lane: str, owner: Owner) -> Consumer:
        self._consumers.append(KafkaConsumer(lane, owner, self._brokers, self._topics))
        return self._consumers[-1]

    def browse(self, lane: str) -> AsyncIterator[Delivery]:
        return self._inspector.browse(lane)

    async def status(self) -> list[LaneStatus]:
        return await self._inspector.status()

    async def accepting(self) -> bool:
        return not self._writer.failing and await self._topics.reachable()

    async def close(self) -> None:
        await asyncio.gather(self._writer.close(), *(consumer.close() for consumer in self._consumers))
        await asyncio.gather(self._producer.close(), self._inspector.close(), self._topics.close())

    async def _write(self, envelopes: list[Envelope]) -> list[Envelope]:
        lanes = {envelope.lane for envelope in envelopes}
        try:
            async with self._producer.use(_WRITE_TIMEOUT) as producer:
                await self._topics.ensure(lanes)
                partitions = {lane: len(await producer.partitions_for(self._topics.name(lane))) for lane in lanes}
                refused: list[list[Envelope]] = []
                for groups in self._rounds(envelopes, partitions):
                    refused += await asyncio.gather(
                        *(self._send(producer, partition, group) for (_, partition), group in groups.items())
                    )
        except QueueUnavailable:
            self._topics.forget()
            raise
        return [envelope for group in refused for envelope in group]

    def _rounds(self, envelopes: list[Envelope], partitions: dict[str, int]) -> Iterator[_Round]:
        """aiokafka puts all that is in flight for a broker in one request, however large."""
        groups: _Round = defaultdict(list)
        room = self._round_size
        for envelope in envelopes:
            if groups and len(envelope.body) > room:
                yield groups
                groups, room = defaultdict(list), self._round_size
            groups[envelope.lane, partition_of(envelope.key, partitions[envelope.lane])].append(envelope)
            room -= len(envelope.body)
        yield groups

    async def _send(self, producer: Any, partition: int, envelopes: list[Envelope]) -> list[Envelope]:
        """Whole batches spare a future and a hash in Python for each record. Returns the too large."""
        topic, start = self._topics.name(envelopes[0].lane), 0
        refused: list[Envelope] = []
        while start < len(envelopes):
            batch, end = producer.create_batch(), start
            while end < len(envelopes) and batch.append(
                timestamp=None, key=envelopes[end].key, value=envelopes[end].body
            ):
                end += 1
            try:
                await (await producer.send_batch(batch, topic, partition=partition))
            except (MessageSizeTooLargeError, RecordListTooLargeError):
                # The topic's own limit is lower than ours: find out which messages pass it.
                if end - start == 1:
                    refused.append(envelopes[start])
                else:
                    middle = (start + end) // 2
                    refused += await self._send(producer, partition, envelopes[start:middle])
                    refused += await self._send(producer, partition, envelopes[middle:end])
            start = end
        return refused
