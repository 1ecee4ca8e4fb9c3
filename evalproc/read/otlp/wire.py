"""The body of an OTLP request, in protobuf or JSON, to its message."""

from typing import TypeVar

from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from evalproc.read.otlp.json_form import decode_document
from evalproc.read.otlp.salvage import salvage
from evalproc.support.errors import InputError

M = TypeVar("M", bound=Message)


def decode_traces(body: bytes, *, json: bool) -> ExportTraceServiceRequest:
    return decode_document(body).traces() if json else _decode_protobuf(ExportTraceServiceRequest, body)


def decode_logs(body: bytes, *, json: bool) -> ExportLogsServiceRequest:
    return decode_document(body).logs() if json else _decode_protobuf(ExportLogsServiceRequest, body)


def _decode_protobuf(kind: type[M], body: bytes) -> M:
    try:
        return kind.FromString(body)
    except DecodeError:
        try:
            return salvage(kind(), body)
        except DecodeError as error:
            raise InputError("not OTLP protobuf: the data is corrupt or cut short") from error
