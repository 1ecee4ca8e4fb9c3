"""OTLP requests to Calls and their parts. One bad span or record never costs the rest of its batch."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import structlog
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.resource.v1.resource_pb2 import Resource

from evalproc.config.reading import SpanMapping
from evalproc.model import Call, Content, Fragment, Origin, Part, Retrieval, Skip
from evalproc.read.dialects import DIALECTS, LOG_EVENT_NAMES, conventions, openlit
from evalproc.read.dialects.base import Dialect, Kind, Span
from evalproc.read.dialects.mapped import dialect_for
from evalproc.read.messages.documents import documents_in
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.events import read_event
from evalproc.read.otlp.attributes import Attributes, plain

Sampled = Callable[[bytes], bool]
Wanted = Callable[[Mapping[str, Any]], Sampled | None]
"""Given a resource's attributes, the test that a trace id must pass for any rule to sample it, if any."""

_SPAN_KINDS = {2: "server", 3: "client", 4: "producer", 5: "consumer"}
_STATUSES = {1: "ok", 2: "error"}
_NO_TRACE, _NO_SPAN = bytes(16), bytes(8)
_NO_CONTENT = Content()
_key = attrgetter("key")

log = structlog.get_logger()


@dataclass(slots=True)
class Reading:
    """What one request held. Each span is a Call among `parts`, or is counted in `skipped`."""

    parts: list[Part] = field(default_factory=list)
    spans: int = 0
    records: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)


class _Plan(NamedTuple):
    """How to read the spans that have one set of known keys."""

    dialects: tuple[Dialect, ...]
    facts: tuple[tuple[str, str], ...]  # a fact and its attribute, best first


class _Source(NamedTuple):
    attributes: Mapping[str, Any]
    service: str
    environment: str
    sampled: Sampled | None

    @classmethod
    def of(cls, resource: Resource, wanted: Wanted | None) -> "_Source":
        attributes = {pair.key: plain(pair.value) for pair in resource.attributes}
        environment = attributes.get("deployment.environment.name") or attributes.get("deployment.environment")
        sampled = wanted(attributes) if wanted else None
        return cls(attributes, _name(attributes.get("service.name")), _name(environment), sampled)


class Reader:
    def __init__(self, mappings: Sequence[SpanMapping] = ()) -> None:
        self._dialects = (*map(dialect_for, mappings), *DIALECTS)
        self._marks = frozenset(mark for dialect in self._dialects for mark in dialect.marks)
        by_authority = (conventions.DIALECT, *(it for it in DIALECTS if it is not conventions.DIALECT))
        self._facts = [(fact, key) for it in by_authority for fact, keys in it.facts.items() for key in keys]
        self._known = self._marks.union(key for _, key in self._facts)
        self._plan = lru_cache(maxsize=1024)(self._make_plan)

    def spans(self, request: ExportTraceServiceRequest, wanted: Wanted | None = None) -> Reading:
        reading = Reading()
        calls: list[Call] = []
        unmarked = self._marks.isdisjoint
        for resource_spans in request.resource_spans:
            source = None
            for scope_spans in resource_spans.scope_spans:
                spans = scope_spans.spans[:]
                reading.spans += len(spans)
                scope = scope_spans.scope.name
                bare_calls = scope.startswith(openlit.SCOPE)  # it leaves a failed call without attributes
                for proto in spans:
                    pairs = proto.attributes[:]  # a slice iterates faster than the field
                    if unmarked(map(_key, pairs)) and not bare_calls:
                        continue
                    source = source or _Source.of(resource_spans.resource, wanted)
                    try:
                        found = self._read_span(Span(proto, pairs, scope), source)
                    except Exception as error:
                        log.debug("unreadable span", scope=scope, error=type(error).__name__)
                        found = Skip.UNREADABLE
                    if isinstance(found, Call):
                        calls.append(found)
                    elif isinstance(found, Retrieval):
                        reading.parts.append(found)
                    elif found:
                        reading.skipped[found] += 1
        reading.parts += calls
        reading.skipped[Skip.NOT_A_CALL] = reading.spans - len(calls) - reading.skipped.total()
        reading.skipped = +reading.skipped
        return reading

    def logs(self, request: ExportLogsServiceRequest, wanted: Wanted | None = None) -> Reading:
        reading = Reading()
        ties: Counter[tuple[bytes, int]] = Counter()
        for resource_logs in request.resource_logs:
            source = None
            for scope_logs in resource_logs.scope_logs:
                records = scope_logs.log_records[:]
                reading.records += len(records)
                for record in records:
                    trace_id = record.trace_id
                    if len(trace_id) != 16 or (name := _event_name(record)) not in LOG_EVENT_NAMES:
                        continue
                    source = source or _Source.of(resource_logs.resource, wanted)
                    if trace_id == _NO_TRACE or (source.sampled and not source.sampled(trace_id)):
                        continue
                    try:
                        if fragment := _fragment(record, name, ties):
                            reading.parts.append(fragment)
                    except Exception as error:
                        log.debug("unreadable log record", name=name, error=type(error).__name__)
        return reading

    def _make_plan(self, keys: frozenset[str]) -> _Plan:
        return _Plan(
            tuple(dialect for dialect in self._dialects if not keys.isdisjoint(dialect.marks)),
            tuple((fact, key) for fact, key in self._facts if key in keys),
        )

    def _read_span(self, span: Span, source: _Source) -> Call | Retrieval | Skip | None:
        plan = self._plan(self._known.intersection(span.pairs))
        for dialect in plan.dialects:
            if kind := dialect.kind(span):
                break
        else:
            kind = conventions.guess_kind(span)
        if kind is Kind.OTHER:
            return None
        if kind is Kind.ECHO:
            return Skip.DUPLICATE
        trace_id, span_id = span.proto.trace_id, span.proto.span_id
        if len(trace_id) != 16 or len(span_id) != 8 or trace_id == _NO_TRACE or span_id == _NO_SPAN:
            return Skip.UNREADABLE
        if source.sampled and not source.sampled(trace_id):
            return None if kind is Kind.RETRIEVAL else Skip.SAMPLED_OUT
        if kind is Kind.RETRIEVAL:
            return _retrieval(span, plan)
        return _call(span, plan, source, embedding=kind is Kind.EMBEDDING)


def _call(span: Span, plan: _Plan, source: _Source, *, embedding: bool) -> Call:
    draft = Draft()
    facts, pairs, proto = draft.facts, span.pairs, span.proto
    for fact, key in plan.facts:
        if fact not in facts:
            value = pairs[key].value
            if (found := value.string_value or plain(value)) != "":
                facts[fact] = found
    for dialect in plan.dialects:
        dialect.read(draft, span)
        if draft.messages and (draft.answer or draft.calls):
            break
    get = facts.get
    operation = _name(get("operation")) or "chat"
    response_id = _name(get("response_id"))
    return Call(
        origin=Origin(
            proto.trace_id,
            proto.span_id,
            proto.parent_span_id,
            span.scope,
            source.service,
            _time(proto.start_time_unix_nano),
            _time(proto.end_time_unix_nano),
            _name(get("model")) or _name(get("response_model")) or _model_in(proto.name),
            "" if response_id.startswith(("run-", "lc_run-")) else response_id,  # LangChain's own ids
            _name(get("session")),
        ),
        content=_NO_CONTENT if embedding else draft.content(),
        span_name=proto.name,
        span_kind=_SPAN_KINDS.get(proto.kind, "internal"),
        status="error" if "error.type" in pairs else _STATUSES.get(proto.status.code, "unset"),
        environment=source.environment or _name(get("environment")),
        operation="embeddings" if embedding else operation,
        provider=_name(get("provider")).lower(),
        input_tokens=_count(get("input_tokens")),
        output_tokens=_count(get("output_tokens")),
        cost=_number(get("cost")),
        temperature=_number(get("temperature")),
        agent=_name(get("agent")),
        user=_name(get("user")),
        attributes=span,
        resource=source.attributes,
        retrieved=draft.retrieved,
    )


def _retrieval(span: Span, plan: _Plan) -> Retrieval | None:
    for dialect in plan.dialects:
        if documents := documents_in(dialect.documents(span)):
            proto = span.proto
            return Retrieval(
                trace_id=proto.trace_id,
                span_id=proto.span_id,
                start_ns=_time(proto.start_time_unix_nano),
                end_ns=_time(proto.end_time_unix_nano),
                documents=documents,
            )
    return None


def _event_name(record: LogRecord) -> str:
    if name := record.event_name:
        return name
    for pair in record.attributes[:]:
        if pair.key == "event.name":
            return pair.value.string_value
    return ""


def _fragment(record: LogRecord, name: str, ties: Counter[tuple[bytes, int]]) -> Fragment | None:
    draft = Draft()
    attributes = Attributes(record.attributes[:])
    read_event(draft, name, attributes, plain(record.body))
    content = draft.content()
    span_id = record.span_id if len(record.span_id) == 8 and record.span_id != _NO_SPAN else b""
    response_id = attributes.text("gen_ai.response.id")
    if not (content.messages or draft.has_reply) or not (span_id or response_id):
        return None
    time_ns = _time(record.time_unix_nano or record.observed_time_unix_nano)
    # Counted among equal times only, so that a record keeps its position in whatever batch it is resent.
    position = ties[span_id, time_ns]
    ties[span_id, time_ns] += 1
    return Fragment(
        trace_id=record.trace_id,
        span_id=span_id,
        response_id=response_id,
        time_ns=time_ns,
        position=position,
        content=content,
    )


def _model_in(span_name: str) -> str:
    return span_name.removeprefix("chat ") if span_name.startswith("chat ") else ""


def _name(value: Any) -> str:
    if type(value) is str:
        return value
    return str(value) if type(value) is int and value.bit_length() <= 64 else ""


def _number(value: Any) -> float | None:
    if value is None:
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _count(value: Any) -> int | None:
    number = value if type(value) is int else _number(value)
    return int(number) if number is not None and 0 <= number < 2**63 else None


def _time(nanoseconds: int) -> int:
    return nanoseconds if nanoseconds < 2**63 else 0
