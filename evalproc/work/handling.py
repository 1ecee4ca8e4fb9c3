"""One delivery, from its bytes to the point where it may be acknowledged."""

import asyncio
import time
from collections.abc import Sequence
from typing import Literal

from msgspec import structs

from evalproc import counts
from evalproc.config import Settings
from evalproc.emit.emitter import Emitter
from evalproc.emit.record import records
from evalproc.emit.sinks.protocol import SinkRejected
from evalproc.evaluate import Evaluation, Step
from evalproc.logs import origin_of
from evalproc.model import DeadLetter, Failure, Job, Outcome
from evalproc.queue.codec import Undecodable, decode_job, encode_job
from evalproc.queue.patience import bury, patiently
from evalproc.queue.protocol import Delivery, Envelope, Queue, judge_lane
from evalproc.read.twins import Window

Result = Literal["done", "duplicate", "expired", "dead"]


class Handler:
    def __init__(
        self, judge: str, settings: Settings, queue: Queue, evaluation: Evaluation, emitter: Emitter
    ) -> None:
        self._lane = judge_lane(judge)
        self._queue = queue
        self._evaluation = evaluation
        self._emitter = emitter
        self._max_age = settings.queue.max_age
        self._explanations = settings.export.explanations
        self._window = Window(settings.worker.duplicate_window)

    async def handle(self, delivery: Delivery) -> Result:
        try:
            job = decode_job(delivery.body)
        except Undecodable as error:
            await self._bury(delivery, "undecodable", str(error), delivery.body)
            return "dead"
        if job.replay:
            return await self._finish(delivery, job)
        # Names alone, so that a resend is still known after a rubric was edited.
        key = hash((delivery.key, *[evaluator.id for evaluator in job.evaluators]))
        if self._window.repeats(key, job.origin):
            return "duplicate"
        try:
            return await self._finish(delivery, job)
        except asyncio.CancelledError:
            # The job stays queued, and must not pass for its own repeat when it comes back.
            self._window.forget(key, job.origin)
            raise

    async def _finish(self, delivery: Delivery, job: Job) -> Result:
        step = await self._step(job, delivery.appended_at)
        if step is None:
            return "expired"
        if step.onward:
            await self._pass_on(delivery, step.onward)
        failures = [outcome for outcome in step.outcomes if isinstance(outcome, Failure)]
        try:
            if step.outcomes:
                await self._emitter.emit(records(job, step.outcomes, explanations=self._explanations))
        except SinkRejected as error:
            reached = [outcome for outcome in step.outcomes if not isinstance(outcome, Failure)]
            await self._bury(delivery, "sink_rejected", str(error), _what_remains(job, failures, reached))
            return "dead"
        if failures:
            await self._bury(
                delivery, failures[0].error_type, failures[0].message, _what_remains(job, failures)
            )
            return "dead"
        return "done"

    async def _step(self, job: Job, appended_at: float) -> Step | None:
        """None if the job passes `queue.max_age`, in the queue or while it waits for its judge."""
        try:
            if not self._max_age:
                return await self._evaluation.step(job)
            time_left = appended_at + self._max_age - time.time()
            if time_left <= 0:
                return None
            return await asyncio.wait_for(self._evaluation.step(job), time_left)
        except Exception as error:
            if self._max_age and isinstance(error, TimeoutError):
                return None
            # A fault of ours must not stop the lane, nor come back with the job for ever.
            failures = [
                Failure(evaluator, "internal_error", origin_of(error)) for evaluator in job.evaluators
            ]
            return Step([*job.decided, *failures], None)

    async def _pass_on(self, delivery: Delivery, job: Job) -> None:
        envelope = Envelope(judge_lane(job.judge), delivery.key, encode_job(job))
        if await patiently(lambda: self._queue.put([envelope])):
            await self._bury(delivery, "too_large", f"for the lane of {job.judge}", envelope.body)
        else:
            counts.jobs_queued.add(job.judge)

    async def _bury(self, delivery: Delivery, reason: str, detail: str, body: bytes) -> None:
        await bury(
            self._queue,
            DeadLetter(lane=self._lane, reason=reason, detail=detail, key=delivery.key, body=body),
        )


def _what_remains(job: Job, failures: Sequence[Failure], unsent: Sequence[Outcome] = ()) -> bytes:
    """The job for a replay, which asks again only what failed and buys no score twice."""
    evaluators = tuple(failure.evaluator for failure in failures)
    return encode_job(structs.replace(job, evaluators=evaluators, decided=tuple(unsent)))
