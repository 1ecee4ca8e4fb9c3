"""Reads dead letters or a lane that no judge reads, and replays or purges them."""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from evalproc.model import DeadLetter, Job
from evalproc.queue.codec import (
    Undecodable,
    decode_bundle,
    decode_dead_letter,
    decode_job,
    decode_piece,
    decode_turn,
    encode_job,
)
from evalproc.queue.protocol import (
    DEAD,
    PARTS,
    SESSIONS,
    TRACES,
    Delivery,
    Envelope,
    Queue,
    QueueUnavailable,
    judge_lane,
)

UNDECODABLE = "undecodable"
WAITING_DECODERS: dict[str, Callable[[bytes], object]] = {
    PARTS: decode_piece,
    TRACES: decode_bundle,
    SESSIONS: decode_turn,
}

# Longer than Kafka takes to notice that an earlier replay was killed.
_LONGEST_WAIT = 30


def open_letter(delivery: Delivery) -> tuple[DeadLetter, object]:
    """A dead letter and what it holds, which is None if this release cannot read it."""
    try:
        letter = decode_dead_letter(delivery.body)
    except Undecodable as error:
        time_ns = round(delivery.appended_at * 1e9)
        return DeadLetter(lane="", reason=UNDECODABLE, detail=str(error), time_ns=time_ns), None
    return letter, _content(letter)


def _content(letter: DeadLetter) -> object:
    try:
        return WAITING_DECODERS.get(letter.lane, decode_job)(letter.body)
    except Undecodable:
        return None


@dataclass
class Replay:
    """One pass over the messages that exist when it starts."""

    reasons: Collection[str] = ()  # with none, every reason
    judge: str | None = None  # takes the jobs in place of their own
    lane: str = DEAD
    purge: bool = False  # deletes them, and puts them nowhere
    taken: int = 0
    kept: dict[str, int] = field(default_factory=lambda: {"not_selected": 0, UNDECODABLE: 0, "too_large": 0})

    async def run(self, queue: Queue) -> None:
        ends = await self._survey(queue)
        if not ends:
            return
        await queue.start([])
        consumer = await queue.consume(self.lane, _StatelessOwner())
        try:
            deadline = time.monotonic() + _LONGEST_WAIT
            while ends:
                taken = await consumer.take(200, 4 * 2**20)
                due = [delivery for delivery in taken if delivery.offset <= ends.get(delivery.partition, -1)]
                await self._move(queue, due)
                for delivery in due:
                    consumer.ack(delivery)
                    if delivery.offset == ends[delivery.partition]:
                        del ends[delivery.partition]
                if due:
                    deadline = time.monotonic() + _LONGEST_WAIT
                elif time.monotonic() > deadline:
                    raise QueueUnavailable(f"stopped after {self.taken}; another process may have the rest")
        finally:
            await consumer.close()

    async def _survey(self, queue: Queue) -> dict[int, int]:
        """Counts those that stay, and finds the last offset to take in each partition."""
        ends = {}
        async for delivery in queue.browse(self.lane):
            letter, message = self._open(delivery)
            if not self._selects(letter):
                self.kept["not_selected"] += 1
            elif message is None and not self.purge:
                self.kept[UNDECODABLE] += 1
            else:
                ends[delivery.partition] = delivery.offset
        return ends

    def _open(self, delivery: Delivery) -> tuple[DeadLetter, object]:
        if self.lane == DEAD:
            return open_letter(delivery)
        letter = DeadLetter(lane=self.lane, reason="", detail="", key=delivery.key, body=delivery.body)
        return letter, _content(letter)

    def _selects(self, letter: DeadLetter) -> bool:
        return not self.reasons or letter.reason in self.reasons

    async def _move(self, queue: Queue, deliveries: list[Delivery]) -> None:
        """Those that stay are written again, since Kafka cannot skip any number of messages for good."""
        if self.purge:
            staying = [delivery for delivery in deliveries if not self._selects(self._open(delivery)[0])]
        else:
            revived = [self._revived(delivery) for delivery in deliveries]
            too_large = await queue.put([envelope for envelope in revived if envelope])
            self.kept["too_large"] += len(too_large)
            staying = [old for old, new in zip(deliveries, revived, strict=True) if new is None or new in too_large]
        if await queue.put([Envelope(self.lane, delivery.key, delivery.body) for delivery in staying]):
            raise QueueUnavailable("a message is larger than queue.max_message_size now allows")
        self.taken += len(deliveries) - len(staying)

    def _revived(self, delivery: Delivery) -> Envelope | None:
        letter, message = self._open(delivery)
        if message is None or not self._selects(letter):
            return None
        if not isinstance(message, Job):
            return Envelope(letter.lane, letter.key, letter.body)
        job = replace(message, replay=message.replay or self.lane == DEAD, judge=self.judge or message.judge)
        return Envelope(judge_lane(self.judge) if self.judge else letter.lane, letter.key, encode_job(job))


class _StatelessOwner:
    """The owner of a consumer that keeps nothing for its partitions."""

    def assigned(self, notes: Mapping[int, str], total: int) -> None:
        pass

    async def revoked(self, partitions: Collection[int]) -> None:
        pass
