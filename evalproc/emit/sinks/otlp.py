"""What OTLP's two transports share."""

import time
from collections.abc import Sequence

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from msgspec import structs
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse

from evalproc.emit.encoding import Mode, encode_request
from evalproc.emit.record import Record
from evalproc.emit.sinks.protocol import SinkDown, SinkRejected, Unsendable

MAX_REQUEST_SIZE = 4 * 2**20 - 1024  # gRPC servers refuse more than 4 MiB by default
# Loki refuses an entry that is an hour behind its stream's newest. The other half is left for a Collector's queue.
MAX_RECORD_AGE_NS = 1800 * 10**9

PROTOBUF = "application/x-protobuf"


def request_body(records: Sequence[Record], mode: Mode) -> bytes:
    now = time.time_ns()
    oldest = now - MAX_RECORD_AGE_NS
    body = encode_request([each if each.time_ns > oldest else _moved_up(each, now) for each in records], mode)
    if len(body) > MAX_REQUEST_SIZE:
        raise Unsendable("larger than 4 MiB")
    return body


def _moved_up(record: Record, now: int) -> Record:
    """By whole steps, so that resends stay identical for Loki to collapse, and records keep distinct times."""
    return structs.replace(record, time_ns=now - (now - record.time_ns) % MAX_RECORD_AGE_NS)


def check_response(body: bytes, content_type: str, sent: int) -> None:
    """A proxy's login page or a web server's front page has status 200 too, and takes no records."""
    response = _response(body, content_type)
    if response is None:
        kind = "a web page" if "html" in content_type or body.lstrip().startswith(b"<") else "something else"
        raise SinkDown(f"it answers with {kind}, not with OTLP; check the endpoint, and any proxy in front of it")
    if rejected := response.partial_success.rejected_log_records:
        # The reply does not say which, so sending some of them again would repeat those that it took.
        raise SinkRejected(f"{rejected} records of the batch were refused", final=rejected < sent)


def _response(body: bytes, content_type: str) -> ExportLogsServiceResponse | None:
    response = ExportLogsServiceResponse()
    if "html" in content_type:
        return None
    try:
        if body.lstrip().startswith(b"{") and content_type != PROTOBUF:  # some vendors answer in JSON
            return json_format.Parse(body, response)
        response.ParseFromString(body)
    except (DecodeError, json_format.ParseError, UnicodeDecodeError):
        return None
    # Some text happens to be valid protobuf.
    return response if content_type == PROTOBUF or not UnknownFieldSet(response) else None
