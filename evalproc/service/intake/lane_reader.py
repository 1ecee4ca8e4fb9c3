"""What the readers of a receiver's lanes share: the loop of turns, and the burial of what cannot be read."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from functools import partial

from evalproc.config.reading import JoinSettings
from evalproc.model import DeadLetter
from evalproc.queue.outages import bury, through_outages
from evalproc.queue.protocol import Consumer, Delivery, Queue
from evalproc.service.intake.admission import Admission
from evalproc.support.heartbeats import Beat


class LaneReader(ABC):
    lane: str

    def __init__(self, settings: JoinSettings, admission: Admission, queue: Queue, beat: Beat) -> None:
        self._settings = settings
        self._admission = admission
        self._queue = queue
        self._beat = beat

    @abstractmethod
    def assigned(self, notes: Mapping[int, str], total: int) -> None: ...

    @abstractmethod
    async def revoked(self, partitions: Collection[int]) -> None: ...

    @abstractmethod
    async def _turn(self, consumer: Consumer) -> None: ...

    async def run(self) -> None:
        consumer = await through_outages(partial(self._queue.consume, self.lane, self), self._beat)
        try:
            while True:
                self._beat()
                await self._turn(consumer)
        finally:
            await consumer.close()

    async def _bury(self, consumer: Consumer, undecodable: list[tuple[Delivery, str]]) -> None:
        for it, problem in undecodable:
            letter = DeadLetter(lane=self.lane, reason="undecodable", detail=problem, key=it.key, body=it.body)
            await bury(self._queue, letter, self._beat)
            consumer.ack(it)
