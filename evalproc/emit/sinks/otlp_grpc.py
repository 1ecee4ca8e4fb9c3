"""Records over OTLP/gRPC."""

from collections.abc import Sequence

import grpc
from google.rpc.error_details_pb2 import RetryInfo
from google.rpc.status_pb2 import Status
from grpc import StatusCode

from evalproc.emit.destination import Destination
from evalproc.emit.encoding import Mode
from evalproc.emit.record import Record
from evalproc.emit.sinks.otlp import PROTOBUF, check_response, request_body
from evalproc.emit.sinks.protocol import SinkDown, SinkFailed, SinkRejected

_RETRIED = {
    StatusCode.CANCELLED,
    StatusCode.DEADLINE_EXCEEDED,
    StatusCode.ABORTED,
    StatusCode.OUT_OF_RANGE,
    StatusCode.UNAVAILABLE,
    StatusCode.DATA_LOSS,
    # These say nothing about the records, and pass once someone mends the set-up.
    StatusCode.UNAUTHENTICATED,
    StatusCode.PERMISSION_DENIED,
    StatusCode.UNIMPLEMENTED,
}
# By default gRPC waits up to two minutes before it tries a lost connection again.
_OPTIONS = [("grpc.initial_reconnect_backoff_ms", 200), ("grpc.max_reconnect_backoff_ms", 2000)]


class GrpcSink:
    def __init__(self, target: Destination, mode: Mode) -> None:
        self.name = f"{target.address} (grpc)"
        self._target = target
        self._mode: Mode = mode
        compression = grpc.Compression.Gzip if target.gzip else None
        if credentials := target.grpc_credentials():
            self._channel = grpc.aio.secure_channel(target.address, credentials, _OPTIONS, compression)
        else:
            self._channel = grpc.aio.insecure_channel(target.address, _OPTIONS, compression)
        self._export: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(
            "/opentelemetry.proto.collector.logs.v1.LogsService/Export"
        )

    async def send(self, records: Sequence[Record]) -> None:
        body = request_body(records, self._mode)
        try:
            reply = await self._export(body, timeout=self._target.timeout, metadata=(*self._target.headers.items(),))
        except grpc.aio.AioRpcError as error:
            code, delay = error.code(), _retry_delay(error)
            if code in _RETRIED or (code == StatusCode.RESOURCE_EXHAUSTED and delay is not None):
                # A server's own words may quote the records, but a failed connection's cannot.
                details = error.details() or ""
                cause = (
                    f"{code.name}: {details}"
                    if details.startswith(("failed to connect", "errors resolving"))
                    else code.name
                )
                raise SinkDown(cause, delay) from error
            about_content = code in (StatusCode.INVALID_ARGUMENT, StatusCode.RESOURCE_EXHAUSTED)
            raise (SinkRejected if about_content else SinkFailed)(code.name) from error
        check_response(reply, PROTOBUF, len(records))

    async def aclose(self) -> None:
        await self._channel.close(None)


def _retry_delay(error: grpc.aio.AioRpcError) -> float | None:
    status = (error.trailing_metadata() or grpc.aio.Metadata()).get("grpc-status-details-bin")
    info = RetryInfo()
    if isinstance(status, bytes) and any(detail.Unpack(info) for detail in Status.FromString(status).details):
        return float(info.retry_delay.ToTimedelta().total_seconds())
    return None
