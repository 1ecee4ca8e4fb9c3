"""One delivery, from its bytes to the point where it may be acknowledged."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from msgspec import structs

from evalproc.assemble.twins import Window
from evalproc.config import Settings
from evalproc.emit.emitter import Emitter
from evalproc.emit.record import records
from evalproc.emit.sinks.protocol import SinkRejected
from evalproc.judges.evaluation import Evaluation, Step
from evalproc.model import DeadLetter, Failure, Job, Outcome
from evalproc.queue.codec import Undecodable, decode_job, encode_job
from evalproc.queue.outages import bury, through_outages
from evalproc.queue.protocol import Delivery, Envelope, Queue, QueueUnavailable, judge_lane
from evalproc.support import counts
from evalproc.support.draining import interruptible
from evalproc.support.logs import origin_of

JobResult = Literal["done", "duplicate", "sampled_out", "expired", "dead"]


class Handler:
    def __init__(self, judge: str, settings: Settings, queue: Queue, evaluation: Evaluation, emitter: Emitter) -> None:
        self._lane = judge_lane(judge)
        self._queue = queue
        self._evaluation = evaluation
        self._emitter = emitter
        self._max_age = settings.queue.max_age
        self._export = settings.export
        self._window = Window(settings.worker.duplicate_window)

    async def handle(self, delivery: Delivery) -> JobResult:
        try:
            return await self._once(delivery, decode_job(delivery.body))
        except Undecodable as error:
            await self._bury(delivery, "undecodable", str(error), delivery.body)
        except Exception as error:
            # A fault of ours must not stop the lane, nor come back with the job for ever.
            await self._bury(delivery, "internal_error", origin_of(error), delivery.body)
        return "dead"

    async def _once(self, delivery: Delivery, job: Job) -> JobResult:
        # Names alone, so that a resend is still known after a rubric was edited.
        key = hash((delivery.key, *[evaluator.id for evaluator in job.evaluators]))
        if not job.replay and self._window.repeats(key, job.origin):
            return "duplicate"
        unsent: Sequence[Outcome] = ()
        try:
            waited = max(0.0, time.time() - delivery.appended_at)
            step = await (self._step_in_time if self._max_age else self._evaluation.step)(job, waited)
            if step is None:
                return "expired"
            if step.onward:
                await self._pass_on(delivery, step.onward)
            if step.sample_rates:
                job = structs.replace(job, sample_rates=step.sample_rates)
            unsent = step.outcomes
            ending = await self._emit(delivery, job, step.outcomes)
            return "sampled_out" if step.sampled_out and ending == "done" else ending
        except asyncio.CancelledError:
            # The job may stay queued, and must not pass for its own repeat when it comes back.
            self._window.forget(key, job.origin)
            if unsent and await self._save(delivery, job, unsent):
                return "done"
            raise

    async def _step_in_time(self, job: Job, waited: float) -> Step | None:
        """None if the job passes `queue.max_age`, in the queue or while it waits for its judge."""
        assert self._max_age
        if waited < self._max_age:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._max_age - waited):
                    return await self._evaluation.step(job, waited)
        return None

    async def _pass_on(self, delivery: Delivery, job: Job) -> None:
        envelope = Envelope(judge_lane(job.judge), delivery.key, encode_job(job))
        if await through_outages(lambda: self._queue.put([envelope])):
            await self._bury(delivery, "too_large", f"for the lane of {job.judge}", envelope.body)
        else:
            counts.jobs_queued.add(job.judge)

    async def _emit(self, delivery: Delivery, job: Job, outcomes: Sequence[Outcome]) -> JobResult:
        failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
        try:
            if outcomes:
                with interruptible(when=self._emitter.is_held_up):
                    await self._emitter.emit(records(job, outcomes, self._export))
        except SinkRejected as error:
            reached = [outcome for outcome in outcomes if not isinstance(outcome, Failure)]
            await self._bury(delivery, "sink_rejected", str(error), _what_remains(job, failures, reached))
            return "dead"
        if failures:
            await self._bury(delivery, failures[0].error_type, failures[0].message, _what_remains(job, failures))
            return "dead"
        return "done"

    async def _save(self, delivery: Delivery, job: Job, outcomes: Sequence[Outcome]) -> bool:
        """Queues outcomes in place of their job, so that its next owner need not buy them again."""
        body = _what_remains(structs.replace(job, replay=True), (), outcomes)
        with suppress(QueueUnavailable):
            if not await self._queue.put([Envelope(self._lane, delivery.key, body)]):
                counts.jobs_queued.add(job.judge)
                return True
        return False

    async def _bury(self, delivery: Delivery, reason: str, detail: str, body: bytes) -> None:
        await bury(
            self._queue,
            DeadLetter(lane=self._lane, reason=reason, detail=detail, key=delivery.key, body=body),
        )


def _what_remains(job: Job, failures: Sequence[Failure], unsent: Sequence[Outcome] = ()) -> bytes:
    """The job for a replay, which asks again only what failed and buys no score twice."""
    evaluators = tuple(failure.evaluator for failure in failures)
    return encode_job(structs.replace(job, evaluators=evaluators, checked=(), unsent=tuple(unsent), screened=()))
