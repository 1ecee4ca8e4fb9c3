"""OTLP's `Export`, the same on every transport."""

from functools import partial

import structlog
from google.protobuf.message import Message
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2 as logs
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as traces

from evalproc.model import Skip
from evalproc.queue.outages import report_outage
from evalproc.queue.protocol import QueueUnavailable
from evalproc.read.otlp.wire import decode_logs, decode_traces
from evalproc.service.intake.admission import Admission
from evalproc.service.servers.decompression import LONG_INPUT
from evalproc.service.servers.guard import Reason, Refusal
from evalproc.support.errors import InputError
from evalproc.support.gathering import Gathering
from evalproc.support.logs import origin_of
from evalproc.support.unblocking import unblocking

SIGNALS = ("traces", "logs")

# Other skips are what the config asks for, and no news to the sender.
_REJECTIONS = (Skip.UNREADABLE, Skip.TOO_LARGE)
_ALL_TAKEN = traces.ExportTraceServiceResponse()
_SMALL = 2**16  # bytes

log = structlog.get_logger()


class Export:
    def __init__(self, admission: Admission, max_request_size: int) -> None:
        self.open = False  # until the queue has started
        self._admission = admission
        self._most_bytes = 2 * max_request_size
        self._bytes_in_progress = 0
        self._small_requests = Gathering()

    async def __call__(self, signal: str, body: bytes, *, json: bool = False) -> Message:
        """Answers only once the request's jobs are durable. Raises nothing but Refusal."""
        if not self.open:
            raise Refusal(Reason.QUEUE_UNAVAILABLE, "the queue has not started")
        if self._bytes_in_progress + len(body) > self._most_bytes:
            raise Refusal(Reason.BUSY, "requests of twice receiver.max_request_size are in progress")
        is_one_of_many = len(body) < _SMALL and (self._bytes_in_progress or self._small_requests.expects_company)
        self._bytes_in_progress += len(body)
        try:
            if is_one_of_many:  # as SDKs send with no Collector
                await self._small_requests.join()
            return await (self._traces(body, json) if signal == "traces" else self._logs(body, json))
        except InputError as error:
            raise Refusal(Reason.UNDECODABLE, str(error)) from error
        except QueueUnavailable as outage:
            report_outage(outage)
            raise Refusal(Reason.QUEUE_UNAVAILABLE, "the queue is down or full") from outage
        except Exception as error:
            log.error("a request could not be handled", error=origin_of(error))
            raise Refusal(Reason.INTERNAL_ERROR, "evalproc failed; its log says where") from error
        finally:
            self._bytes_in_progress -= len(body)

    async def _traces(self, body: bytes, json: bool) -> Message:
        request = await unblocking(len(body) > LONG_INPUT, partial(decode_traces, json=json), body)
        skipped = await self._admission.traces(request, size=len(body))
        if not (rejected := {reason: skipped[reason] for reason in _REJECTIONS if skipped.get(reason)}):
            return _ALL_TAKEN
        message = ", ".join(f"{count} {reason}" for reason, count in rejected.items())
        some_taken = traces.ExportTracePartialSuccess(rejected_spans=sum(rejected.values()), error_message=message)
        return traces.ExportTraceServiceResponse(partial_success=some_taken)

    async def _logs(self, body: bytes, json: bool) -> Message:
        request = await unblocking(len(body) > LONG_INPUT, partial(decode_logs, json=json), body)
        await self._admission.logs(request, size=len(body))
        return logs.ExportLogsServiceResponse()
