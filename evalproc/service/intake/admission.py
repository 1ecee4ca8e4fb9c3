"""Turns requests into queued messages, and accounts for every span in them."""

from collections.abc import Mapping, Sequence
from functools import partial

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from evalproc.assemble.empty_twins import drop_empty_twins
from evalproc.assemble.join import by_call
from evalproc.assemble.run_parts import for_run
from evalproc.model import Call, Part, Skip, trace_of
from evalproc.queue.protocol import Queue
from evalproc.read.reader import Reading
from evalproc.rules.planner import Planner
from evalproc.service.intake.routing import Router
from evalproc.support import counts
from evalproc.support.unblocking import unblocking

_LONG_TO_READ = 2**20


class Admission:
    def __init__(self, planner: Planner, queue: Queue) -> None:
        self.planner = planner  # replaced when the config is reloaded
        self._queue = queue

    async def traces(self, request: ExportTraceServiceRequest, size: int = 0) -> Mapping[Skip, int]:
        """Returns once the request's jobs are durable, with what was skipped. Raises QueueUnavailable.

        `size` is that of the request's body.
        """
        router = Router(self.planner)
        reading, run_parts = await unblocking(size > _LONG_TO_READ, _read_spans, router.planner, request)
        batch = router.batch
        batch.skipped.update(reading.skipped)
        await router.each(reading.parts, router.arrived)
        await self._store(router, run_parts)
        counts.spans_received.add(amount=reading.spans)
        counts.calls_received.add(amount=reading.spans - batch.skipped[Skip.NOT_A_CALL])
        return batch.skipped

    async def logs(self, request: ExportLogsServiceRequest, size: int = 0) -> None:
        router = Router(self.planner)
        reading, run_parts = await unblocking(size > _LONG_TO_READ, _read_logs, router.planner, request)
        if router.planner.rulebook.judges_calls:
            await router.each(by_call(reading.parts), router.logged)
        await self._store(router, run_parts)
        counts.logs_received.add(amount=reading.records)

    async def joined(self, calls: Sequence[Call]) -> None:
        """For calls that have waited for their log records and documents. Raises QueueUnavailable."""
        router = Router(self.planner)
        await router.each(calls, router.joined)
        await router.bundle()
        await router.batch.store(self._queue.put)

    def wants_retrieval(self, call: Call) -> bool:
        planner = self.planner
        if not planner.rulebook.uses_retrieval or call.unfit not in (None, Skip.TOOL_CALL_ONLY):
            return False
        try:
            return planner.waiting.for_documents(call, planner.inheritance.lacking(call), needed=True)
        except Exception:  # the call stops waiting, and `joined` reports it
            return False

    async def _store(self, router: Router, run_parts: list[Part]) -> None:
        if run_parts:
            for_trace = partial(router.for_trace, checks=router.planner.rulebook.run_checks)
            await router.each(run_parts, for_trace, counted=False)
        await router.bundle()
        await router.batch.store(self._queue.intake)


def _read_spans(planner: Planner, request: ExportTraceServiceRequest) -> tuple[Reading, list[Part]]:
    reading = drop_empty_twins(planner.reader.spans(request, planner.rulebook.rates.of_spans))
    run_parts = _run_parts(planner, reading)
    if planner.calls_inherit:
        reading.parts = planner.inheritance.within_request(reading.parts)
    return reading, run_parts


def _read_logs(planner: Planner, request: ExportLogsServiceRequest) -> tuple[Reading, list[Part]]:
    reading = planner.reader.logs(request, planner.rulebook.rates.of_spans)
    return reading, _run_parts(planner, reading)


def _run_parts(planner: Planner, reading: Reading) -> list[Part]:
    if not planner.rulebook.judges_runs:
        return []
    return for_run([part for part in reading.parts if planner.rulebook.rates.may_sample_run(trace_of(part))])
