"""Works off one judge's lane, many jobs at once."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial

from evalproc.judges.limits.budget import Budget
from evalproc.queue.outages import through_outages
from evalproc.queue.protocol import Consumer, Delivery, Queue, judge_lane
from evalproc.service.workers.handler import Handler
from evalproc.support import counts
from evalproc.support.draining import interrupt
from evalproc.support.heartbeats import Beat

MAX_BYTES_IN_HAND = 24 * 2**20
REVOKE_GRACE = 4.0
INTERRUPT_INTERVAL = 0.1


class LaneWorker:
    def __init__(
        self, judge: str, concurrency: int, queue: Queue, handler: Handler, budget: Budget | None, beat: Beat
    ) -> None:
        self._judge = judge
        self._queue = queue
        self._handler = handler
        self._budget = budget
        self._beat = beat
        # Spare slots keep the judge busy while other jobs wait for a retry or for the sink.
        spare = max(64, concurrency // 2)
        self._slots = concurrency + spare
        self._worth_taking = spare // 2
        self._running: dict[asyncio.Task[None], Delivery] = {}
        self._bytes_in_hand = 0
        self._room = asyncio.Event()
        self._crash: BaseException | None = None

    def assigned(self, notes: Mapping[int, str], total: int) -> None:
        counts.partitions_held.add(judge_lane(self._judge), amount=len(notes))
        if self._budget:
            self._budget.adopt(notes, total)

    async def revoked(self, partitions: Collection[int]) -> None:
        tasks = [task for task, delivery in self._running.items() if delivery.partition in partitions]
        await _wind_down(tasks, REVOKE_GRACE)
        counts.partitions_held.add(judge_lane(self._judge), amount=-len(partitions))
        if self._budget:
            self._budget.release(partitions)

    async def run(self, drain_timeout: float) -> None:
        """Until cancelled. Running jobs then get `drain_timeout` to finish, or until a second cancel."""
        consumer = await through_outages(partial(self._queue.consume, judge_lane(self._judge), self), self._beat)
        if self._budget:
            self._budget.on_note = consumer.note
        try:
            while not self._crash:
                self._beat()
                for delivery in await self._take(consumer):
                    task = asyncio.create_task(self._work(consumer, delivery))
                    task.add_done_callback(self._free_slot)
                    self._running[task] = delivery
                    self._bytes_in_hand += len(delivery.body)
                counts.jobs_running.set(self._judge, value=len(self._running))
            raise self._crash
        finally:
            try:
                await _wind_down(list(self._running), drain_timeout)
            finally:
                await consumer.close()

    async def _take(self, consumer: Consumer) -> list[Delivery]:
        if not self._has_room():
            self._room.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(1):  # `wait_for` can swallow a cancel on Python 3.11
                    await self._room.wait()
        bytes_free = MAX_BYTES_IN_HAND - self._bytes_in_hand
        return await consumer.take(self._slots - len(self._running) if bytes_free > 0 else 0, max(bytes_free, 0))

    def _has_room(self) -> bool:
        return self._slots - len(self._running) >= self._worth_taking and self._bytes_in_hand < MAX_BYTES_IN_HAND

    async def _work(self, consumer: Consumer, delivery: Delivery) -> None:
        counts.jobs_finished.add(self._judge, await self._handler.handle(delivery))
        consumer.ack(delivery)

    def _free_slot(self, task: asyncio.Task[None]) -> None:
        self._bytes_in_hand -= len(self._running.pop(task).body)
        if not task.cancelled() and (error := task.exception()):
            # Carrying on would leave the job unacknowledged for ever. A restart takes it up again.
            self._crash = error
        if self._has_room():
            self._room.set()


async def _wind_down(tasks: list[asyncio.Task[None]], grace: float) -> None:
    """Jobs that only wait end at once, and the others within `grace`. Unfinished ones stay queued."""
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(grace):
                await _urge(tasks, interrupt)
    finally:
        await _urge(tasks, asyncio.Task.cancel)


async def _urge(tasks: list[asyncio.Task[None]], to_end: Callable[[asyncio.Task[None]], object]) -> None:
    while tasks := [task for task in tasks if not task.done()]:
        for task in tasks:
            if not task.cancelling():  # a second cancel would stop it from saving its scores
                to_end(task)
        await asyncio.wait(tasks, timeout=INTERRUPT_INTERVAL)
