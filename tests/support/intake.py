"""A receiver's real wiring in the test's own process: admission, a real queue, and the lanes in which work waits."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

from evalproc.queue import open_queue
from evalproc.queue.codec import decode_job
from evalproc.queue.protocol import WAITING_LANES, judge_lane
from evalproc.service.intake.admission import Admission
from evalproc.service.intake.lanes import intake_loops
from evalproc.support.heartbeats import Pulses
from tests.support.planning import LANGUAGE_MODEL, planner_for

PATIENCE = 60


class Intake:
    def __init__(self, planner, queue):
        self.planner, self.queue = planner, queue
        self.admission = Admission(planner, queue)
        self.tasks = []

    def start(self):
        self.tasks = list(
            map(asyncio.create_task, intake_loops(self.planner.settings, self.admission, self.queue, Pulses()))
        )

    async def stop(self):
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)

    async def send(self, *requests):
        for request in requests:
            await (self.admission.traces if hasattr(request, "resource_spans") else self.admission.logs)(request)

    async def send_at_once(self, *requests):
        """In one write, so that they have one append time however busy the machine is."""
        envelopes = []

        async def keep(some):
            envelopes.extend(some)
            return []

        await Intake(self.planner, SimpleNamespace(intake=keep)).send(*requests)
        await self.queue.intake(envelopes)

    async def stored(self, *lanes):
        return [delivery for lane in lanes async for delivery in self.queue.browse(lane)]

    async def jobs(self, target=None):
        jobs = [decode_job(delivery.body) for delivery in await self.stored(judge_lane("default"))]
        return [job for job in jobs if target in (None, job.target)]

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not (found := await condition()):
                for task in self.tasks:
                    assert not task.done(), task.result()
                await asyncio.sleep(0.05)
        return found

    async def wait_for_jobs(self, count, target=None):
        async def enough():
            jobs = await self.jobs(target)
            return len(jobs) >= count and jobs

        return await self.until(enough)

    async def drained(self):
        """The jobs, once nothing waits any more. That takes short `keep` times."""

        async def empty():
            return not any(status.backlog for status in await self.queue.status() if status.lane in WAITING_LANES)

        await self.until(empty)
        return await self.jobs()


@asynccontextmanager
async def intake(folder, *, started=True, **config):
    """Unless `started`, what is sent piles up as a backlog."""
    planner = planner_for(folder, **{"judges": {"default": LANGUAGE_MODEL}} | config)
    queue = open_queue(planner.settings.queue)
    await queue.start([judge_lane("default"), *WAITING_LANES])
    running = Intake(planner, queue)
    try:
        if started:
            running.start()
        yield running
    finally:
        await running.stop()
        await queue.close()
