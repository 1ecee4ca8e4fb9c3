"""OTLP/JSON to protobuf. `json_format` reads ids as base64, refuses a batch for one value, and is slow."""

import base64
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct, field
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from evalproc.read.messages.loose_json import without_lone_surrogates
from evalproc.read.otlp.salvage import mark_unreadable
from evalproc.support.errors import InputError

T = TypeVar("T")
Number = int | float | str | None
_DEEPEST_VALUE = 30  # protobuf itself stops at 100 messages, and each level takes up to three


class _Message(Struct, rename="camel", gc=False):
    """Only the fields that evalproc reads are declared. Any field may be null."""


class _Value(_Message):
    string_value: str | None = None
    int_value: Number = None
    double_value: Number = None
    bool_value: bool | None = None
    bytes_value: Any = None  # some JavaScript exporters write an object
    array_value: "_Array | None" = None
    kvlist_value: "_Pairs | None" = None


class _Pair(_Message):
    key: str | None = None
    value: _Value | None = None


class _Array(_Message):
    values: list[_Value | None] | None = None


class _Pairs(_Message):
    values: list[_Pair] | None = None


class _Described(_Message):
    """A resource, a scope or a span's event."""

    name: str | None = None
    attributes: list[_Pair] | None = None


class _Status(_Message):
    code: Number = None
    message: str | None = None


class _Span(_Described):
    trace_id: str | None = None
    span_id: str | None = None
    parent_span_id: str | None = None
    kind: Number = None
    flags: Number = None
    start_time_unix_nano: Number = None
    end_time_unix_nano: Number = None
    dropped_attributes_count: Number = None
    events: list[_Described] | None = None
    status: _Status | None = None


class _Record(_Message):
    trace_id: str | None = None
    span_id: str | None = None
    time_unix_nano: Number = None
    observed_time_unix_nano: Number = None
    event_name: str | None = None
    body: _Value | None = None
    attributes: list[_Pair] | None = None


class _Scope(_Message):
    scope: _Described | None = None
    instrumentation_library: _Described | None = None
    # Decoded one by one, so that a bad one costs only itself.
    spans: list[Raw] | None = None
    log_records: list[Raw] | None = None


class _Resource(_Message):
    resource: _Described | None = None
    scope_spans: list[_Scope] | None = None
    instrumentation_library_spans: list[_Scope] | None = None
    scope_logs: list[_Scope] | None = None


class OtlpDocument(_Message):
    """An export request, or a trace as Tempo gives it."""

    resource_spans: list[_Resource] | None = None
    resource_logs: list[_Resource] | None = None
    batches: list[_Resource] | None = None
    trace: "OtlpDocument | None" = None
    misspelt: Raw = field(default_factory=Raw, name="resource_spans")

    @property
    def span_resources(self) -> list[_Resource] | None:
        inner = self.trace.span_resources if self.trace else None
        return next((found for found in (self.resource_spans, self.batches, inner) if found is not None), None)

    def traces(self) -> ExportTraceServiceRequest:
        request = ExportTraceServiceRequest()
        for resource in self.span_resources or ():
            into = request.resource_spans.add()
            _set_resource(into, resource)
            for scope in resource.scope_spans or resource.instrumentation_library_spans or ():
                spans = into.scope_spans.add(scope={"name": _scope_name(scope)}).spans
                for raw in scope.spans or ():
                    span = spans.add()
                    try:
                        _set_span(span, _decode_span(raw))
                    except (ValueError, OverflowError, RecursionError):
                        mark_unreadable(span)
        return request

    def logs(self) -> ExportLogsServiceRequest:
        request = ExportLogsServiceRequest()
        for resource in self.resource_logs or ():
            into = request.resource_logs.add()
            _set_resource(into, resource)
            for scope in resource.scope_logs or ():
                records = into.scope_logs.add(scope={"name": _scope_name(scope)}).log_records
                for raw in scope.log_records or ():
                    record = records.add()
                    try:
                        _set_record(record, _decode_record(raw))
                    except (ValueError, OverflowError, RecursionError):
                        record.Clear()
        return request


def _mending(decode: Callable[[Any], T]) -> Callable[[bytes | Raw], T]:
    """A decoder that tries again without invalid UTF-8 and lone surrogates, which cut text leaves behind."""

    def decode_mended(data: bytes | Raw) -> T:
        try:
            return decode(data)
        except msgspec.ValidationError:
            raise
        except ValueError:
            return decode(without_lone_surrogates(bytes(data).decode(errors="replace")))

    return decode_mended


_decode_document = _mending(msgspec.json.Decoder(OtlpDocument).decode)
_decode_list = _mending(msgspec.json.Decoder(list[Raw]).decode)
_decode_span = _mending(msgspec.json.Decoder(_Span).decode)
_decode_record = _mending(msgspec.json.Decoder(_Record).decode)


def _decoded(decode: Callable[[bytes], T], data: bytes) -> T:
    try:
        return decode(data)
    except RecursionError:
        raise InputError("not OTLP/JSON: it is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"not OTLP/JSON: {error}") from error


def listed_documents(data: bytes) -> list[bytes]:
    """The items of a JSON list, each still to be decoded."""
    return [bytes(item) for item in _decoded(_decode_list, data)]


def decode_document(data: bytes) -> OtlpDocument:
    document = _decoded(_decode_document, data)
    if len(document.misspelt):
        raise InputError("not OTLP/JSON: its keys must be in lowerCamelCase, as in `resourceSpans`")
    return document


def _scope_name(scope: _Scope) -> str:
    described = scope.scope or scope.instrumentation_library
    return (described and described.name) or ""


def _set_resource(into: Any, resource: _Resource) -> None:
    if resource.resource:
        _set_pairs(into.resource.attributes, resource.resource.attributes)


def _set_span(into: Span, span: _Span) -> None:
    into.trace_id = _id(span.trace_id, 16)
    into.span_id = _id(span.span_id, 8)
    into.parent_span_id = _id(span.parent_span_id, 8)
    into.name = span.name or ""
    into.kind = _enum(span.kind, _SPAN_KINDS)
    into.start_time_unix_nano = _integer(span.start_time_unix_nano)
    into.end_time_unix_nano = _integer(span.end_time_unix_nano)
    if span.dropped_attributes_count:
        into.dropped_attributes_count = _integer(span.dropped_attributes_count)
    if span.status and span.status.code:
        into.status.code = _enum(span.status.code, _STATUS_CODES)
        into.status.message = span.status.message or ""
    if span.flags:
        into.flags = _integer(span.flags)
    _set_pairs(into.attributes, span.attributes)
    for event in span.events or ():
        _set_pairs(into.events.add(name=event.name).attributes, event.attributes)


def _set_record(into: LogRecord, record: _Record) -> None:
    into.trace_id = _id(record.trace_id, 16)
    into.span_id = _id(record.span_id, 8)
    into.time_unix_nano = _integer(record.time_unix_nano)
    into.observed_time_unix_nano = _integer(record.observed_time_unix_nano)
    into.event_name = record.event_name or ""
    _set_pairs(into.attributes, record.attributes)
    _set_value(into.body, record.body, 0)


def _set_pairs(into: Any, pairs: list[_Pair] | None, depth: int = 0) -> None:
    add = into.add
    for pair in pairs or ():
        added, value = add(), pair.value
        added.key = pair.key or ""
        if value is not None and value.string_value is not None:
            added.value.string_value = value.string_value
        else:
            _set_value(added.value, value, depth)


def _set_value(into: AnyValue, value: _Value | None, depth: int) -> None:
    """A value that protobuf cannot hold is left empty."""
    if value is None or depth > _DEEPEST_VALUE:
        return
    try:
        if value.string_value is not None:
            into.string_value = value.string_value
        elif value.int_value is not None:
            into.int_value = _integer(value.int_value)
        elif value.double_value is not None:
            into.double_value = float(value.double_value)
        elif value.bool_value is not None:
            into.bool_value = value.bool_value
        elif isinstance(value.bytes_value, str):
            into.bytes_value = _base64(value.bytes_value)
        elif value.array_value is not None:
            into.array_value.SetInParent()
            for item in value.array_value.values or ():
                _set_value(into.array_value.values.add(), item, depth + 1)
        elif value.kvlist_value is not None:
            into.kvlist_value.SetInParent()
            _set_pairs(into.kvlist_value.values, value.kvlist_value.values, depth + 1)
    except (ValueError, OverflowError):
        into.Clear()


def _integer(number: Number) -> int:
    try:
        return int(number or 0)
    except ValueError:
        return int(float(number or 0))  # "1e3"


_SPAN_KINDS = dict(Span.SpanKind.items())
_STATUS_CODES = dict(Status.StatusCode.items())


def _enum(value: Number, names: Mapping[str, int]) -> Any:
    return names.get(value, 0) if isinstance(value, str) and not value.isdecimal() else _integer(value)


def _id(text: str | None, size: int) -> bytes:
    """Hex as OTLP has it, or base64 as Tempo does. A malformed id is empty."""
    if not text:
        return b""
    try:
        # Base64 of 8 or 16 bytes ends in `=`.
        found = _base64(text) if text.endswith("=") else bytes.fromhex(text)
    except ValueError:
        return b""
    return found if len(found) == size else b""


def _base64(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")
