"""Reads dead letters, and puts them back in their lanes."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from evalproc.model import DeadLetter, Job, Part
from evalproc.queue.codec import Undecodable, decode_dead_letter, decode_job, decode_part, encode_job
from evalproc.queue.protocol import DEAD, PARTS, Delivery, Envelope, Queue, QueueUnavailable, judge_lane

UNDECODABLE = "undecodable"

# Longer than Kafka takes to notice that an earlier replay was killed.
_PATIENCE = 30


def open_letter(delivery: Delivery) -> tuple[DeadLetter, Job | Part | None]:
    """A dead letter and what it holds, which is None if this release cannot read it."""
    try:
        letter = decode_dead_letter(delivery.body)
    except Undecodable as error:
        time_ns = round(delivery.appended_at * 1e9)
        return DeadLetter(lane="", reason=UNDECODABLE, detail=str(error), time_ns=time_ns), None
    try:
        return letter, decode_part(letter.body) if letter.lane == PARTS else decode_job(letter.body)
    except Undecodable:
        return letter, None


@dataclass
class Replay:
    """One pass over the dead letters that exist when it starts."""

    reasons: Collection[str] = ()  # with none, every reason
    judge: str | None = None  # takes the jobs in place of their own
    replayed: int = 0
    kept: dict[str, int] = field(default_factory=lambda: {"not_selected": 0, UNDECODABLE: 0, "too_large": 0})

    async def run(self, queue: Queue) -> None:
        ends = await self._survey(queue)
        if not ends:
            return
        await queue.start([])
        consumer = await queue.consume(DEAD, _Bystander())
        try:
            deadline = time.monotonic() + _PATIENCE
            while ends:
                taken = await consumer.take(200, 4 * 2**20)
                due = [delivery for delivery in taken if delivery.offset <= ends.get(delivery.partition, -1)]
                await self._move(queue, due)
                for delivery in due:
                    consumer.ack(delivery)
                    if delivery.offset == ends[delivery.partition]:
                        del ends[delivery.partition]
                if due:
                    deadline = time.monotonic() + _PATIENCE
                elif time.monotonic() > deadline:
                    raise QueueUnavailable(f"stopped after {self.replayed}; another replay may have the rest")
        finally:
            await consumer.close()

    async def _survey(self, queue: Queue) -> dict[int, int]:
        """Counts those that stay, and finds the last offset to replay in each partition."""
        ends = {}
        async for delivery in queue.browse(DEAD):
            letter, message = open_letter(delivery)
            if not self._selects(letter):
                self.kept["not_selected"] += 1
            elif message is None:
                self.kept[UNDECODABLE] += 1
            else:
                ends[delivery.partition] = delivery.offset
        return ends

    def _selects(self, letter: DeadLetter) -> bool:
        return not self.reasons or letter.reason in self.reasons

    async def _move(self, queue: Queue, deliveries: list[Delivery]) -> None:
        """Those that stay are written again, since Kafka cannot skip any number of messages for good."""
        revived = [self._revived(delivery) for delivery in deliveries]
        too_large = await queue.put([envelope for envelope in revived if envelope])
        staying = [
            Envelope(DEAD, delivery.key, delivery.body)
            for delivery, envelope in zip(deliveries, revived, strict=True)
            if envelope is None or envelope in too_large
        ]
        if await queue.put(staying):
            raise QueueUnavailable("a dead letter is larger than queue.max_message_size now allows")
        self.replayed += len(deliveries) - len(staying)
        self.kept["too_large"] += len(too_large)

    def _revived(self, delivery: Delivery) -> Envelope | None:
        letter, message = open_letter(delivery)
        if message is None or not self._selects(letter):
            return None
        if not isinstance(message, Job):
            return Envelope(letter.lane, letter.key, letter.body)
        job = replace(message, replay=True, judge=self.judge or message.judge)
        return Envelope(judge_lane(self.judge) if self.judge else letter.lane, letter.key, encode_job(job))


class _Bystander:
    def assigned(self, notes: Mapping[int, str], total: int) -> None:
        pass

    async def revoked(self, partitions: Collection[int]) -> None:
        pass
