"""Lanes as topics: their names, their creation, and their groups' committed progress."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic, RecordsToDelete
from aiokafka.errors import KafkaError, TopicAlreadyExistsError, for_code

from evalproc.config.queue import KafkaSettings, QueueSettings, is_topic_name
from evalproc.queue.kafka.clients import Brokers, Reconnecting
from evalproc.queue.kafka.progress import Progress
from evalproc.queue.protocol import DEAD, PARTS, TRACES, WAITING_LANES, QueueUnavailable, judge_lane
from evalproc.queue.writing import size_limit
from evalproc.support.errors import InputError

TIMEOUT = 8


class Topics:
    def __init__(self, settings: QueueSettings, kafka: KafkaSettings, brokers: Brokers) -> None:
        self._settings = settings
        self._kafka = kafka
        self._brokers = brokers
        self._prefix = f"{kafka.topic_prefix}."
        self._admin = Reconnecting(brokers, AIOKafkaAdminClient, request_timeout_ms=5000)
        self._existing: set[str] = set()

    def name(self, lane: str) -> str:
        """Of the lane's topic, and of its consumer group."""
        return self._prefix + lane

    async def lanes(self) -> dict[str, list[TopicPartition]]:
        """Every lane that has a topic, with its partitions."""
        async with self._admin.use(TIMEOUT) as admin:
            topics = await admin.describe_topics()  # naming them would let the broker create them its own way
        return {
            lane: [TopicPartition(topic["topic"], part["partition"]) for part in topic["partitions"]]
            for topic in topics
            if (lane := topic["topic"].removeprefix(self._prefix)) != topic["topic"]
            and (lane in (*WAITING_LANES, DEAD) or lane.startswith(judge_lane("")))
        }

    async def ensure(self, lanes: Collection[str]) -> None:
        """Creates only what is missing, so that topics made beforehand need no permission to create."""
        if self._existing.issuperset(lanes):
            return
        missing = [self._new_topic(lane) for lane in sorted({*lanes} - (await self.lanes()).keys())]
        if missing:
            async with self._admin.use(TIMEOUT) as admin:
                response = await admin.create_topics(missing)
            for topic, code, message in response.topic_errors:
                if code and code != TopicAlreadyExistsError.errno:
                    cause = message or for_code(code).__name__
                    raise self._brokers.unavailable(f"the topic {topic} is missing and cannot be created: {cause}")
        self._existing.update(lanes)

    def forget(self) -> None:
        """After a failure, which a deleted topic may have caused."""
        self._existing.clear()

    async def progress(self, lane: str, partitions: Collection[TopicPartition]) -> dict[TopicPartition, Progress]:
        async with self._admin.use(TIMEOUT) as admin:
            while True:
                try:
                    commits = await admin.list_consumer_group_offsets(self.name(lane), partitions=partitions)
                except KafkaError as error:
                    if not error.retriable:
                        raise
                else:
                    # While the coordinator is loading, aiokafka hides its error and returns nothing.
                    if len(commits) == len(partitions):
                        return {partition: Progress.restore(*commit) for partition, commit in commits.items()}
                await asyncio.sleep(0.1)

    async def delete_before(self, offsets: dict[TopicPartition, int]) -> None:
        """Where the user may. Otherwise retention does it later."""
        with suppress(QueueUnavailable):
            async with self._admin.use(1) as admin:
                await admin.delete_records({part: RecordsToDelete(offset) for part, offset in offsets.items()})

    async def reachable(self) -> bool:
        with suppress(QueueUnavailable):
            async with self._admin.use(1.8) as admin:
                return bool((await admin.describe_cluster())["brokers"])
        return False

    async def close(self) -> None:
        await self._admin.close()

    def _new_topic(self, lane: str) -> NewTopic:
        if not is_topic_name(self.name(lane)):
            raise InputError(
                f"{self.name(lane)!r} cannot be a Kafka topic: "
                "use only letters, digits, `.`, `_` and `-` in a judge's name"
            )
        kafka = self._kafka
        retentions = {PARTS: kafka.parts_retention, TRACES: kafka.parts_retention, DEAD: self._settings.dead_retention}
        retention = retentions.get(lane, kafka.retention)
        configs = {
            "cleanup.policy": "delete",  # compaction would drop jobs that share a key
            "retention.ms": round(retention * 1000),
            "retention.bytes": -1,
            # Kafka deletes whole segments, so this bounds how long text outstays its retention.
            "segment.ms": round(max(retention / 8, 600) * 1000),
            "max.message.bytes": size_limit(self._settings, lane) * 101 // 100 + 1024,  # with a batch's framing
            "message.timestamp.type": "LogAppendTime",
        }
        return NewTopic(
            self.name(lane),
            num_partitions=1 if lane == DEAD else kafka.partitions,
            replication_factor=kafka.replication_factor or -1,
            # aiokafka lets -1, the brokers' default, through only beside a list of assignments.
            replica_assignments=None if kafka.replication_factor else {},
            topic_configs={name: str(value) for name, value in configs.items()},
        )
