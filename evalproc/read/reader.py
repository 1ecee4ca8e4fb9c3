"""OTLP requests to pieces. One bad span or record never costs the rest of its batch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import Any

import structlog
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.resource.v1.resource_pb2 import Resource

from evalproc.config.reading import SpanMapping
from evalproc.model import Call, Fragment, Part, Skip
from evalproc.read.dialects import DIALECTS, LOG_EVENT_NAMES, LOG_SCOPE, conventions, mastra, openlit, spring
from evalproc.read.dialects.base import Kind, Span
from evalproc.read.dialects.mapped import dialect_for
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.events import read_event
from evalproc.read.otlp.attributes import Attributes, plain
from evalproc.read.pieces import Sender, SpanLayout, call_of, node_in_place_of, node_of, retrieval_of, time_of

Sampled = Callable[[bytes], bool]
Wanted = Callable[[Mapping[str, Any]], Sampled | None]
"""Given a resource's attributes, the test that a trace id must pass for any rule to sample it, if any."""

_NO_TRACE, _NO_SPAN = bytes(16), bytes(8)
_key = attrgetter("key")

log = structlog.get_logger()


@dataclass(slots=True)
class Reading:
    """What one request held. Each span is a Call among `parts`, or is counted in `skipped`."""

    parts: list[Part] = field(default_factory=list)  # the calls come last
    spans: int = 0
    records: int = 0
    skipped: dict[Skip, int] = field(default_factory=dict)
    has_nodes: bool = False  # each span that is no Call is a Node

    def skip(self, reason: Skip, spans: int = 1) -> None:
        if spans:
            self.skipped[reason] = self.skipped.get(reason, 0) + spans

    def keep_only(self, kept: list[Call]) -> None:
        """The other calls are duplicates."""
        ids = set(map(id, kept))
        dropped = [part for part in self.parts if isinstance(part, Call) and id(part) not in ids]
        if dropped:
            others = [part for part in self.parts if not isinstance(part, Call)]
            self.parts = [*others, *map(node_in_place_of, dropped if self.has_nodes else ()), *kept]
            self.skip(Skip.DUPLICATE, len(dropped))


@dataclass(slots=True)
class _Found:
    """A request while it is read. Its calls stay apart until the end."""

    reading: Reading
    calls: list[Call] = field(default_factory=list)
    loops: set[bytes] = field(default_factory=set)  # the span ids of the calls of that kind

    def finished(self) -> Reading:
        reading = self.reading
        reading.skip(Skip.NOT_A_CALL, reading.spans - len(self.calls) - sum(reading.skipped.values()))
        if not self.loops:
            reading.parts += self.calls
            return reading
        calls = mastra.with_tokens_of_loops(self.calls)
        reading.parts += calls
        repeated = self.loops.intersection(call.origin.parent_span_id for call in calls)
        reading.keep_only([call for call in calls if call.origin.span_id not in repeated])
        return reading


class Reader:
    def __init__(self, mappings: Sequence[SpanMapping] = (), *, nodes: bool = False, steps: bool = False) -> None:
        """With `nodes`, each span that is no call gives a Node. With `steps`, that also says what the span did."""
        self._nodes, self._steps = nodes or steps, steps
        self._dialects = (*map(dialect_for, mappings), *DIALECTS)
        self._marks = frozenset(mark for dialect in self._dialects for mark in dialect.marks)
        by_authority = (conventions.DIALECT, *(it for it in DIALECTS if it is not conventions.DIALECT))
        self._facts = [(fact, key) for it in by_authority for fact, keys in it.facts.items() for key in keys]
        self._known = self._marks.union(key for _, key in self._facts)
        self._layout = lru_cache(maxsize=1024)(self._make_layout)

    def spans(self, request: ExportTraceServiceRequest, wanted: Wanted | None = None) -> Reading:
        found = _Found(Reading(has_nodes=self._nodes))
        unmarked = self._marks.isdisjoint
        for resource_spans in request.resource_spans:
            source = None
            for scope_spans in resource_spans.scope_spans:
                spans = scope_spans.spans[:]
                found.reading.spans += len(spans)
                scope = scope_spans.scope.name
                # OpenLIT leaves a failed call without attributes.
                reads_all = self._nodes or scope.startswith(openlit.SCOPE)
                for proto in spans:
                    pairs = proto.attributes[:]  # a slice iterates faster than the field
                    if not reads_all and unmarked(map(_key, pairs)):
                        continue
                    source = source or _source(resource_spans.resource, wanted)
                    try:
                        self._read_span(Span(proto, pairs, scope), *source, found)
                    except Exception as error:
                        log.debug("unreadable span", scope=scope, error=type(error).__name__)
                        found.reading.skip(Skip.UNREADABLE)
        return found.finished()

    def logs(self, request: ExportLogsServiceRequest, wanted: Wanted | None = None) -> Reading:
        reading = Reading()
        ties: dict[tuple[bytes, int], int] = {}
        for resource_logs in request.resource_logs:
            source = None
            for scope_logs in resource_logs.scope_logs:
                records = scope_logs.log_records[:]
                reading.records += len(records)
                has_lines = scope_logs.scope.name.startswith(LOG_SCOPE)
                for record in records:
                    trace_id = record.trace_id
                    if len(trace_id) != 16 or not ((name := _event_name(record)) in LOG_EVENT_NAMES or has_lines):
                        continue
                    _, sampled = source = source or _source(resource_logs.resource, wanted)
                    if trace_id == _NO_TRACE or (sampled and not sampled(trace_id)):
                        continue
                    try:
                        if fragment := _fragment(record, name, ties):
                            reading.parts.append(fragment)
                    except Exception as error:
                        log.debug("unreadable log record", name=name, error=type(error).__name__)
        return reading

    def _make_layout(self, keys: frozenset[str]) -> SpanLayout:
        return SpanLayout(
            tuple(dialect for dialect in self._dialects if not keys.isdisjoint(dialect.marks)),
            tuple((fact, key) for fact, key in self._facts if key in keys),
        )

    def _read_span(self, span: Span, sender: Sender, sampled: Sampled | None, found: _Found) -> None:
        layout = self._layout(self._known.intersection(span.pairs))
        kind, reading = _kind_of(span, layout), found.reading
        if kind is Kind.ECHO:
            reading.skip(Skip.DUPLICATE)
        records_no_call = kind is Kind.OTHER or kind is Kind.ECHO
        if records_no_call and not self._nodes:
            return
        trace_id, span_id = span.proto.trace_id, span.proto.span_id
        if len(trace_id) != 16 or len(span_id) != 8 or trace_id == _NO_TRACE or span_id == _NO_SPAN:
            if not records_no_call:
                reading.skip(Skip.UNREADABLE)
        elif sampled and not sampled(trace_id):
            if not records_no_call and kind is not Kind.RETRIEVAL:
                reading.skip(Skip.SAMPLED_OUT)
        elif records_no_call or kind is Kind.RETRIEVAL:
            if kind is Kind.RETRIEVAL and (retrieval := retrieval_of(span, layout)):
                reading.parts.append(retrieval)
            if self._nodes:
                reading.parts.append(node_of(span, layout, sender, with_work=self._steps))
        else:
            found.calls.append(call_of(span, layout, sender, embedding=kind is Kind.EMBEDDING))
            if kind is Kind.LOOP:
                found.loops.add(span_id)


def _source(resource: Resource, wanted: Wanted | None) -> tuple[Sender, Sampled | None]:
    attributes = {pair.key: plain(pair.value) for pair in resource.attributes}
    return Sender.of(attributes), wanted(attributes) if wanted else None


def _kind_of(span: Span, layout: SpanLayout) -> Kind:
    for dialect in layout.dialects:
        if kind := dialect.kind(span):
            return kind
    return conventions.guess_kind(span) if layout.dialects or span.scope.startswith(openlit.SCOPE) else Kind.OTHER


def _event_name(record: LogRecord) -> str:
    if name := record.event_name:
        return name
    for pair in record.attributes[:]:
        if pair.key == "event.name":
            return pair.value.string_value
    return ""


def _fragment(record: LogRecord, name: str, ties: dict[tuple[bytes, int], int]) -> Fragment | None:
    draft = Draft()
    attributes = Attributes(record.attributes[:])
    if name in LOG_EVENT_NAMES:
        read_event(draft, name, attributes, plain(record.body))
    else:
        spring.read_log_line(draft, record.body.string_value)
    content = draft.content()
    span_id, response_id = record.span_id, ""
    if len(span_id) != 8 or span_id == _NO_SPAN:
        span_id, response_id = b"", attributes.text("gen_ai.response.id")
    if not (content.messages or draft.has_reply) or not (span_id or response_id):
        return None
    time_ns = time_of(record.time_unix_nano or record.observed_time_unix_nano)
    # Counted among equal times only, so that a record keeps its position in whatever batch it is resent.
    position = ties[span_id, time_ns] = ties.get((span_id, time_ns), -1) + 1
    return Fragment(
        trace_id=record.trace_id,
        span_id=span_id,
        response_id=response_id,
        time_ns=time_ns,
        position=position,
        content=content,
    )
