"""Reads the `parts` lane, and queues each call once its pieces have met or its wait is over."""

from collections.abc import Collection, Mapping
from functools import partial

from msgspec import structs

from evalproc.assemble.joiner import Joiner, Released
from evalproc.config.reading import JoinSettings
from evalproc.queue.codec import Undecodable, decode_piece
from evalproc.queue.outages import through_outages
from evalproc.queue.protocol import PARTS, Consumer, Delivery, Queue
from evalproc.service.intake.admission import Admission
from evalproc.service.intake.group_lane import PER_WRITE, TAKE_BYTES, TAKE_LIMIT
from evalproc.service.intake.lane_reader import LaneReader
from evalproc.support import counts
from evalproc.support.heartbeats import Beat


class Joining(LaneReader):
    """A piece is acknowledged only when it is no longer held, so the next owner rebuilds what we forget."""

    lane = PARTS

    def __init__(self, settings: JoinSettings, admission: Admission, queue: Queue, beat: Beat) -> None:
        super().__init__(settings, admission, queue, beat)
        self._joiners: dict[int, Joiner[Delivery]] = {}

    def assigned(self, notes: Mapping[int, str], total: int) -> None:
        for partition in notes:
            self._joiners[partition] = Joiner(self._settings, self._admission.wants_retrieval)
        counts.partitions_held.set(PARTS, value=len(self._joiners))

    async def revoked(self, partitions: Collection[int]) -> None:
        for partition in partitions:
            self._joiners.pop(partition, None)
        counts.partitions_held.set(PARTS, value=len(self._joiners))

    async def _turn(self, consumer: Consumer) -> None:
        undecodable = self._hold(await consumer.take(TAKE_LIMIT, TAKE_BYTES))
        released = [joiner.due(consumer.clock(partition)) for partition, joiner in self._joiners.items()]
        released += self._shed()
        counts.parts_waiting.set(value=sum(map(len, self._joiners.values())))
        calls = [call for release in released for call in release.calls]
        for start in range(0, len(calls), PER_WRITE):
            self._beat()
            some = calls[start : start + PER_WRITE]
            await through_outages(partial(self._admission.joined, some), self._beat)
        for release in released:
            for delivery in release.tokens:
                consumer.ack(delivery)
        await self._bury(consumer, undecodable)

    def _hold(self, deliveries: list[Delivery]) -> list[tuple[Delivery, str]]:
        """Returns those that cannot be read. It never awaits, so no rebalance comes between taking and holding."""
        undecodable = []
        for delivery in deliveries:
            try:
                piece = decode_piece(delivery.body)
            except Undecodable as error:
                undecodable.append((delivery, str(error)))
            else:
                receipt = structs.replace(delivery, body=b"")
                self._joiners[delivery.partition].add(piece, receipt, len(delivery.body), delivery.appended_at)
        return undecodable

    def _shed(self) -> list[Released[Delivery]]:
        held = sum(joiner.size for joiner in self._joiners.values())
        excess = held - self._settings.max_size
        if excess <= 0:
            return []
        return [joiner.shed(excess * joiner.size // held + 1) for joiner in self._joiners.values() if joiner.size]
