"""What OTLP's two transports share."""

from collections.abc import Sequence
from contextlib import suppress

from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse

from evalproc.emit.encoding import Mode, encode_request
from evalproc.emit.record import Record
from evalproc.emit.sinks.protocol import SinkRejected

MAX_REQUEST_SIZE = 4 * 2**20 - 1024  # gRPC servers refuse more than 4 MiB by default


def request_body(records: Sequence[Record], mode: Mode) -> bytes:
    body = encode_request(records, mode)
    if len(body) > MAX_REQUEST_SIZE:
        raise SinkRejected("larger than 4 MiB")
    return body


def check_response(body: bytes) -> None:
    with suppress(DecodeError):  # the status has already said yes
        if rejected := ExportLogsServiceResponse.FromString(body).partial_success.rejected_log_records:
            # The reply does not say which, and the protocol forbids sending them again.
            raise SinkRejected(f"{rejected} records of the batch were refused", final=True)
