"""Reads one lane as a member of its consumer group."""

import asyncio
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import structlog
from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import NoOffsetForPartitionError, OffsetOutOfRangeError

from evalproc.queue.consuming import ReadAheadConsumer, wait_until_set
from evalproc.queue.kafka.clients import FAILURES, Brokers, Reconnecting, being_cancelled, describe, stop
from evalproc.queue.kafka.progress import Progress
from evalproc.queue.kafka.rereading import Place, records_at
from evalproc.queue.kafka.topics import TIMEOUT, Topics
from evalproc.queue.protocol import DEAD, Delivery, Owner, QueueUnavailable
from evalproc.support import counts

STALL_TIMEOUT = 15
TOPIC_CHECK_INTERVAL = 2

_OPTIONS = {
    "enable_auto_commit": False,
    "auto_offset_reset": "none",  # we move the position ourselves, and count what was lost
    "session_timeout_ms": 10_000,
    "heartbeat_interval_ms": 1000,  # a member learns of a rebalance from its heartbeat
    "rebalance_timeout_ms": 20_000,  # covers the owner's drain and the last commit
    "request_timeout_ms": 25_000,  # a join is one request that lasts the whole rebalance
    "metadata_max_age_ms": 10_000,  # how soon new partitions are noticed
    "retry_backoff_ms": 200,
    "fetch_max_wait_ms": 250,
    # aiokafka holds one fetch for each partition until we take it, so these bound its memory with no pausing.
    "max_partition_fetch_bytes": 2**19,
    "fetch_max_bytes": 4 * 2**20,
}
_RECORDS_PER_TURN = 8
_REREADS_PER_TIMEOUT = 1000
# aiokafka keeps a decompressed batch for each partition that is part read, so past this size we take no turns.
_LARGE_RECORD = 2**19
_NO_PARTITION = TopicPartition("", -1)

log = structlog.get_logger()


def as_delivery(record: Any, epoch: int, partition: int) -> Delivery:
    return Delivery(partition, record.offset, record.key or b"", record.value or b"", record.timestamp / 1000, epoch)


@dataclass(slots=True)
class _Partition:
    progress: Progress
    position: int  # the next offset to read
    changed: bool = False


class KafkaConsumer(ReadAheadConsumer, ConsumerRebalanceListener):  # type: ignore[misc]
    store_interval = 0.25

    def __init__(self, lane: str, owner: Owner, brokers: Brokers, topics: Topics) -> None:
        super().__init__(lane, owner)
        self._brokers = brokers
        self._topics = topics
        self._topic = topics.name(lane)
        self._client: Any = None
        self._assignment: list[TopicPartition] = []
        self._partitions: dict[int, _Partition] = {}
        self._committed: dict[TopicPartition, int] = {}
        self._rebalancing = asyncio.Lock()
        self._heard_at = time.time()
        self._trouble = ""
        self._large_records = False
        self._topic_id = ""
        self._topic_gone = False
        self._backlog = 0  # of our partitions, when the topic was last seen
        # The group's own connections are taken up by fetches that wait for news.
        self._rereader = Reconnecting(brokers, AIOKafkaAdminClient, request_timeout_ms=5000)
        self._spawn(self._keep_reading())
        self._spawn(self._watch_topic())

    async def read_back(self, receipts: Sequence[Delivery]) -> list[Delivery]:
        places = sorted((each.partition, each.offset) for each in receipts)
        records: dict[Place, Any] = {}
        for start in range(0, len(places), _REREADS_PER_TIMEOUT):
            async with self._rereader.use(TIMEOUT) as admin:
                records |= await records_at(admin._client, self._topic, places[start : start + _REREADS_PER_TIMEOUT])
        if lost := len(set(places)) - len(records):
            self._count_lost(lost, "Kafka's retention removed messages that were held")
        return [
            as_delivery(record, each.epoch, each.partition)
            for each in receipts
            if (record := records.get((each.partition, each.offset)))
        ]

    def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        # aiokafka only logs a listener's errors, so the reading task does the work.
        self._assignment = list(assigned)
        self._drained.set()

    async def on_partitions_revoked(self, revoked: Collection[TopicPartition]) -> None:
        self._assignment = []
        if not self._closed:
            await asyncio.wait([self._spawn(self._release())])

    async def _release(self) -> None:
        async with self._rebalancing:
            await self._give_up(list(self._held))
            self._partitions.clear()
            self._unstored_acks = 0  # those that could not be stored are the next owner's to repeat

    def _finish(self, delivery: Delivery) -> None:
        partition = self._partitions[delivery.partition]
        partition.progress.finish(delivery.offset)
        partition.changed = True

    def _keep_note(self, partition: int, text: str) -> None:
        self._partitions[partition].progress.note = text
        self._partitions[partition].changed = True

    async def _store(self) -> None:
        changed = {number: partition for number, partition in self._partitions.items() if partition.changed}
        if not changed:
            return
        commits = {}
        for number, partition in changed.items():
            progress, partition.changed = partition.progress, False  # a later ack sets it again
            commits[TopicPartition(self._topic, number)] = progress.commit_point, progress.metadata()
        try:
            async with asyncio.timeout(TIMEOUT):
                await self._client.commit(commits)
        except BaseException as error:
            for partition in changed.values():
                partition.changed = True
            if isinstance(error, FAILURES):
                raise self._brokers.unavailable(describe(error)) from error
            raise
        self._committed.update({partition: offset for partition, (offset, _) in commits.items()})

    def _read_up_to(self, partition: int) -> float:
        where = TopicPartition(self._topic, partition)
        if not self._assignment:
            return 0
        end = self._client.highwater(where)
        if end is None or self._partitions[partition].position < end:
            return 0
        return float(self._client.last_poll_timestamp(where) / 1000)

    async def _leave(self) -> None:
        await asyncio.gather(self._rereader.close(), *([stop(self._client)] if self._client else []))
        if self._lane == DEAD and self._committed:
            # Kafka forgets an empty group's offsets after a week, which would bring replayed letters back.
            await self._topics.delete_before(self._committed)

    async def _keep_reading(self) -> None:
        """aiokafka rides out a broker's restart by itself. What it does not survive gets a new client."""
        while True:
            try:
                await self._topics.ensure([self._lane])
                self._client = await self._brokers.connect(AIOKafkaConsumer, group_id=self._topic, **_OPTIONS)
                self._client.subscribe([self._topic], listener=self)
                await self._read()
            except (*FAILURES, QueueUnavailable) as error:
                self._report(describe(error))
            except asyncio.CancelledError:
                if being_cancelled():
                    raise
                self._report("the client stopped by itself")
            await self.on_partitions_revoked(())
            if self._client:
                await stop(self._client)
            self._client, self._assignment = None, []
            self._topics.forget()
            await asyncio.sleep(1)

    async def _read(self) -> None:
        waiting: set[TopicPartition] = set()  # those that have not had their turn in this round
        self._topic_gone = False
        while True:
            if self._topic_gone:
                raise QueueUnavailable("the topic was deleted")
            if self._assignment and not self._held:
                await self._take_over(self._assignment)
            if self._full:
                await wait_until_set(self._drained, 1)
                await self._fetch({_NO_PARTITION}, wait_ms=0)  # a member that stops asking leaves the group
                self._heard_at = time.time()
            elif waiting and not self._large_records:
                served = await self._fetch(waiting, wait_ms=0)
                waiting = waiting.difference(served) if served else set()
            elif served := await self._fetch(set(), wait_ms=500 if self._held else 50):
                waiting = set(self._assignment).difference(served)
            elif self._held and self._assignment:
                await self._check_for_stall()

    async def _take_over(self, assignment: list[TopicPartition]) -> None:
        progress = await self._topics.progress(self._lane, assignment)
        if assignment is not self._assignment:
            return
        for where, restored in progress.items():
            self._adopt_topic(restored.topic_id)
            self._partitions[where.partition] = _Partition(restored, restored.commit_point)
            self._client.seek(where, restored.commit_point)
        total = len(self._client.partitions_for_topic(self._topic) or assignment)
        self._heard_at = time.time()
        self._gain({where.partition: restored.note for where, restored in progress.items()}, total)

    async def _watch_topic(self) -> None:
        """aiokafka knows a topic by name, and would go on in a new one from the offsets of the old."""
        while True:
            await asyncio.sleep(TOPIC_CHECK_INTERVAL)
            known, client = self._topic_id, self._client
            with suppress(*FAILURES, QueueUnavailable):  # the reading task reports an outage
                ends = await self._ends() if self._held else {}
                found = await self._topics.identity(self._lane)
                if known != self._topic_id or client is not self._client:
                    continue
                if found is None or (known and found and found != known):
                    self._topic_gone = True
                    self._adopt_topic(found or known)
                elif ends.keys() == self._partitions.keys():
                    self._backlog = sum(self._partitions[number].progress.backlog(end) for number, end in ends.items())

    async def _ends(self) -> dict[int, int]:
        with suppress(*FAILURES):
            async with asyncio.timeout(1):
                return {
                    where.partition: end for where, end in (await self._client.end_offsets(self._assignment)).items()
                }
        return {}

    def _adopt_topic(self, topic_id: str) -> None:
        if self._topic_id and topic_id and topic_id != self._topic_id:
            self._count_lost(
                self._backlog, "the topic was deleted with its backlog; the new one is read from its start"
            )
            self._backlog = 0
        self._topic_id = topic_id

    async def _fetch(self, among: set[TopicPartition], wait_ms: int) -> Collection[TopicPartition]:
        """Moves a few records to the inbox, and says from where. An empty `among` means anywhere."""
        try:
            batches: dict[TopicPartition, list[Any]] = await self._client.getmany(
                *among, timeout_ms=wait_ms, max_records=1 if self._large_records else _RECORDS_PER_TURN
            )
        except NoOffsetForPartitionError:
            return ()  # `_take_over` is about to set the position
        except OffsetOutOfRangeError as error:
            await self._skip_lost(*error.args[0])
            return ()
        for where, records in batches.items():
            self._large_records = records[-1].serialized_value_size > _LARGE_RECORD
            holding = self._held.get(where.partition)
            if holding and not holding.leaving:
                partition = self._partitions[where.partition]
                partition.position = records[-1].offset + 1
                admit = partition.progress.admit
                self._offer(as_delivery(each, holding.epoch, where.partition) for each in records if admit(each.offset))
        return batches.keys()

    async def _skip_lost(self, where: TopicPartition) -> None:
        partition, assignment = self._partitions.get(where.partition), self._assignment
        async with asyncio.timeout(TIMEOUT):
            first = (await self._client.beginning_offsets([where]))[where]
            end = (await self._client.end_offsets([where]))[where]
        if partition is None or not assignment or assignment is not self._assignment:
            return
        if partition.position > end:
            # The log was cut back or made anew, so our offsets now name other messages: start it again.
            log.error("a partition is shorter than what was read from it", lane=self._lane)
            partition.progress = Progress.restore(first, "", partition.progress.topic_id)
            self._held[where.partition].epoch = next(self._epochs)
            partition.position = first
        elif partition.position < first:
            if lost := partition.progress.write_off(partition.position, first):
                self._count_lost(lost, "Kafka's retention removed messages unread")
            partition.position = first
        self._client.seek(where, partition.position)
        partition.changed = True
        self._changed.set()

    def _count_lost(self, count: int, event: str) -> None:
        if self._lane != DEAD:  # dead letters are meant to expire
            counts.jobs_lost.add(self._lane, amount=count)
            log.error(event, lane=self._lane, count=count)

    async def _check_for_stall(self) -> None:
        """Even an idle partition answers fetches. aiokafka can stop fetching and still look alive."""
        answered = [self._client.last_poll_timestamp(where) or 0 for where in self._assignment]
        if time.time() - min(answered) / 1000 < STALL_TIMEOUT:
            self._report("")
        elif time.time() - self._heard_at > STALL_TIMEOUT:
            try:
                async with asyncio.timeout(1):
                    await self._client.end_offsets(self._assignment)
            except FAILURES:
                # An outage. The client keeps our place in the group, and the acks that wait to be stored.
                self._report("no answer from the brokers")
                self._heard_at = time.time()
            else:
                raise QueueUnavailable("the consumer stopped fetching, and is being replaced")

    def _report(self, trouble: str) -> None:
        if trouble and trouble != self._trouble:
            log.warning("cannot read from Kafka", lane=self._lane, cause=trouble)
        self._trouble = trouble
