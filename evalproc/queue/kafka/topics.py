"""Lanes as topics: their names, their creation, and their groups' committed progress."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from itertools import filterfalse

import structlog
from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete
from aiokafka.errors import KafkaError
from aiokafka.protocol.metadata import MetadataRequest

from evalproc.config.queue import KafkaSettings, QueueSettings, is_topic_name
from evalproc.queue.kafka.clients import Brokers, Reconnecting
from evalproc.queue.kafka.creation import create_topic
from evalproc.queue.kafka.metadata import ask_any, topic_id
from evalproc.queue.kafka.progress import Progress
from evalproc.queue.protocol import DEAD, WAITING_LANES, QueueUnavailable, judge_lane
from evalproc.support.errors import InputError

TIMEOUT = 8

log = structlog.get_logger()


class Topics:
    def __init__(self, settings: QueueSettings, kafka: KafkaSettings, brokers: Brokers) -> None:
        self._settings = settings
        self._kafka = kafka
        self._brokers = brokers
        self._prefix = f"{kafka.topic_prefix}."
        self._admin = Reconnecting(brokers, AIOKafkaAdminClient, request_timeout_ms=5000)
        self._existing: set[str] = set()
        self._warned: set[str] = set()

    def name(self, lane: str) -> str:
        """Of the lane's topic, and of its consumer group."""
        return self._prefix + lane

    async def lanes(self) -> dict[str, list[TopicPartition]]:
        """Every lane that has a topic, with its partitions."""
        async with self._admin.use(TIMEOUT) as admin:
            cluster = await ask_any(admin, MetadataRequest())
        lanes = {}
        for _, topic, _, partitions in cluster.topics:
            lane = topic.removeprefix(self._prefix)
            if lane != topic and (lane in (*WAITING_LANES, DEAD) or lane.startswith(judge_lane(""))):
                lanes[lane] = [TopicPartition(topic, number) for _, number, *_ in partitions]
                if len(cluster.brokers) > 1 and any(len(replicas) == 1 for _, _, _, replicas, *_ in partitions):
                    self._warn_of_one_replica(topic)
        return lanes

    async def ensure(self, lanes: Collection[str]) -> None:
        """Creates only what is missing, so that topics made beforehand need no permission to create."""
        if self._existing.issuperset(lanes):
            return
        missing = {self.name(lane): lane for lane in sorted({*lanes} - (await self.lanes()).keys())}
        if unfit := next(filterfalse(is_topic_name, missing), None):
            raise InputError(
                f"{unfit!r} cannot be a Kafka topic: use only letters, digits, `_` and `-` in a judge's name"
            )
        for topic, lane in missing.items():
            async with self._admin.use(TIMEOUT) as admin:
                cause = await create_topic(admin, topic, lane, self._settings, self._kafka)
            if cause:
                raise self._brokers.unavailable(f"the topic {topic} is missing and cannot be created: {cause}")
        self._existing.update(lanes)

    async def identity(self, lane: str) -> str | None:
        """The id of the lane's topic, or None if there is no such topic."""
        async with self._admin.use(TIMEOUT) as admin:
            return await topic_id(admin, self.name(lane))

    def forget(self) -> None:
        """After a failure, which a deleted topic may have caused."""
        self._existing.clear()

    async def progress(self, lane: str, partitions: Collection[TopicPartition]) -> dict[TopicPartition, Progress]:
        async with self._admin.use(TIMEOUT) as admin:
            while (identity := await topic_id(admin, self.name(lane))) is None:  # noqa: ASYNC110
                await asyncio.sleep(0.1)  # a new topic takes a moment to reach every broker
            while True:
                try:
                    commits = await admin.list_consumer_group_offsets(self.name(lane), partitions=partitions)
                except KafkaError as error:
                    if not error.retriable:
                        raise
                else:
                    # While the coordinator is loading, aiokafka hides its error and returns nothing.
                    if len(commits) == len(partitions):
                        return {
                            partition: Progress.restore(offset, text, identity)
                            for partition, (offset, text) in commits.items()
                        }
                await asyncio.sleep(0.1)

    async def delete_before(self, offsets: dict[TopicPartition, int]) -> None:
        """Where the user may. Otherwise retention does it later."""
        with suppress(QueueUnavailable):
            async with self._admin.use(1) as admin:
                await admin.delete_records({part: RecordsToDelete(offset) for part, offset in offsets.items()})

    async def reachable(self) -> bool:
        with suppress(QueueUnavailable):
            async with self._admin.use(1.8) as admin:
                return bool((await ask_any(admin, MetadataRequest([]))).brokers)
        return False

    async def close(self) -> None:
        await self._admin.close()

    def _warn_of_one_replica(self, topic: str) -> None:
        if topic not in self._warned and self._kafka.replication_factor != 1:
            self._warned.add(topic)
            log.warning("a topic has one replica, so its jobs depend on one broker; reassign it", topic=topic)
