"""Fetches single messages by offset. A consumer that seeks would fetch ahead, and decode all that it fetched."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from typing import Any

from aiokafka import AIOKafkaClient, TopicPartition
from aiokafka.errors import LeaderNotAvailableError, OffsetOutOfRangeError, for_code
from aiokafka.protocol.fetch import FetchRequest
from aiokafka.record import MemoryRecords

Place = tuple[int, int]  # partition and offset

_PARTITION_BYTES = 2**17  # a broker sends the first batch of a reply whole, whatever its size
_REPLY_BYTES = 4 * 2**20


async def records_at(client: AIOKafkaClient, topic: str, places: Collection[Place]) -> dict[Place, Any]:
    """Those that the brokers still have."""
    wanted: defaultdict[int, deque[int]] = defaultdict(deque)
    for partition, offset in sorted(set(places)):
        wanted[partition].append(offset)
    await client.add_topic(topic)
    found = {}
    while pending := [partition for partition, offsets in wanted.items() if offsets]:
        leaders = {each: client.cluster.leader_for_partition(TopicPartition(topic, each)) for each in pending}
        leader = leaders[pending[0]]
        if leader in (None, -1):
            raise LeaderNotAvailableError(topic)
        asked = [(each, wanted[each][0], _PARTITION_BYTES) for each in pending if leaders[each] == leader]
        reply = await client.send(leader, FetchRequest(0, 0, _REPLY_BYTES, 0, [(topic, asked)]))
        for partition, code, end, *_, batches in reply.topics[0][1]:
            if code not in (0, OffsetOutOfRangeError.errno):
                raise for_code(code)(topic)
            if code or wanted[partition][0] >= end:
                wanted[partition].popleft()
            else:
                found.update({(partition, record.offset): record for record in _pick(batches, wanted[partition])})
    return found


def _pick(data: bytes, offsets: deque[int]) -> Iterator[Any]:
    """Removes from `offsets` all that the data reaches, and unpacks only the batches that hold one."""
    batches = MemoryRecords(data)
    while offsets and batches.has_next():
        batch, inside = batches.next_batch(), set()
        while offsets and offsets[0] < batch.next_offset:
            inside.add(offsets.popleft())
        if inside:
            yield from (record for record in batch if record.offset in inside)
