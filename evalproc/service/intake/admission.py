"""Turns requests into queued messages, and accounts for every span in them."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

import structlog
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from evalproc.assemble.empty_twins import drop_empty_twins
from evalproc.assemble.join import needs_logs
from evalproc.assemble.twins import text_key
from evalproc.model import Call, Fragment, Part, Skip
from evalproc.queue.codec import encode_job, encode_part
from evalproc.queue.protocol import PARTS, Envelope, Queue, judge_lane
from evalproc.rules.planner import Planner
from evalproc.support import counts
from evalproc.support.logs import origin_of

# So that a huge batch does not keep the event loop from everything else.
CALLS_BETWEEN_PAUSES = 256

log = structlog.get_logger()


@dataclass(slots=True)
class _Batch:
    """What one request comes to. It is counted only once it is stored, since a refused request comes again."""

    skipped: Counter[Skip] = field(default_factory=Counter)
    jobs: list[list[tuple[str, Envelope]]] = field(default_factory=list)  # for each call, by judge
    waiting: list[Envelope] = field(default_factory=list)  # calls bound for `parts`
    pieces: list[Envelope] = field(default_factory=list)  # their log records and documents


class Admission:
    def __init__(self, planner: Planner, queue: Queue) -> None:
        self.planner = planner  # replaced when the config is reloaded
        self._queue = queue

    async def traces(self, request: ExportTraceServiceRequest) -> Counter[Skip]:
        """Returns once the request's jobs are durable, with what was skipped. Raises QueueUnavailable."""
        planner = self.planner
        reading = drop_empty_twins(planner.reader.spans(request, planner.rulebook.sampler))
        batch = await _plan(planner, reading.parts, joined=False)
        batch.skipped.update(reading.skipped)
        await _store(batch, self._queue.intake)
        counts.spans_received.add(amount=reading.spans)
        counts.calls_received.add(amount=reading.spans - batch.skipped[Skip.NOT_A_CALL])
        return batch.skipped

    async def logs(self, request: ExportLogsServiceRequest) -> None:
        planner = self.planner
        reading = planner.reader.logs(request, planner.rulebook.sampler)
        batch = await _plan(planner, reading.parts, joined=False)
        await _store(batch, self._queue.intake)
        counts.logs_received.add(amount=reading.records)

    async def joined(self, calls: Sequence[Call]) -> None:
        """For calls that have waited for their other pieces. Raises QueueUnavailable."""
        await _store(await _plan(self.planner, calls, joined=True), self._queue.put)

    def wants_retrieval(self, call: Call) -> bool:
        try:
            return self.planner.rulebook.uses_retrieval and self.planner.decide(call).wants_retrieval
        except Exception:  # the call stops waiting, and `joined` reports it
            return False


async def _plan(planner: Planner, parts: Sequence[Part], *, joined: bool) -> _Batch:
    batch = _Batch()

    async def plan(part: Part) -> None:
        try:
            if isinstance(part, Call):
                await _plan_call(planner, part, batch, joined=joined)
            elif isinstance(part, Fragment) or planner.rulebook.uses_retrieval:
                batch.pieces.append(Envelope(PARTS, part.trace_id, encode_part(planner.portable(part))))
        except Exception as error:  # one bad span never costs the rest of its batch
            log.error("a span could not be handled", error=origin_of(error))
            batch.skipped[Skip.UNREADABLE] += isinstance(part, Call)

    for start in range(0, len(parts), CALLS_BETWEEN_PAUSES):
        some = parts[start : start + CALLS_BETWEEN_PAUSES]
        if planner.may_wait:
            await asyncio.gather(*map(plan, some))  # in turn, they would outlast the sender's timeout
        else:
            for part in some:
                await plan(part)
            await asyncio.sleep(0)
    return batch


async def _plan_call(planner: Planner, call: Call, batch: _Batch, *, joined: bool) -> None:
    decision = planner.decide(call)
    incomplete = decision.wants_retrieval or (decision.skipped is Skip.NO_CONTENT and needs_logs(call))
    if incomplete and not joined:
        batch.waiting.append(Envelope(PARTS, call.origin.trace_id, encode_part(planner.portable(call))))
    elif decision.skipped:
        batch.skipped[decision.skipped] += 1
    else:
        batch.jobs.append(
            [
                (
                    job.judge,
                    Envelope(judge_lane(job.judge), text_key(job.content, job.target), encode_job(job)),
                )
                for job in await planner.jobs(call, decision)
            ]
        )


async def _store(batch: _Batch, put: Callable[[Sequence[Envelope]], Awaitable[list[Envelope]]]) -> None:
    envelopes = [*batch.pieces, *batch.waiting, *[envelope for jobs in batch.jobs for _, envelope in jobs]]
    too_large = set(map(id, await put(envelopes))) if envelopes else set()
    batch.skipped[Skip.TOO_LARGE] += sum(id(envelope) in too_large for envelope in batch.waiting)
    for jobs in batch.jobs:
        judges = [judge for judge, envelope in jobs if id(envelope) not in too_large]
        for judge in judges:
            counts.jobs_queued.add(judge)
        if judges:
            counts.spans_queued.add()
        else:
            batch.skipped[Skip.TOO_LARGE] += 1
    for reason, count in batch.skipped.items():
        if count:
            counts.spans_skipped.add(reason.value, amount=count)
