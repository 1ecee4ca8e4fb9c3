"""One span as a piece: a Call, a Retrieval or a Node."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from evalproc.model import Call, Content, Node, Origin, Retrieval
from evalproc.read.dialects.base import Dialect, Span, Work
from evalproc.read.dialects.made_up import best_session
from evalproc.read.messages.documents import documents_in, found_nothing
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse, unquoted
from evalproc.read.messages.shapes import clean, first
from evalproc.read.messages.thoughts import without_thoughts
from evalproc.read.messages.tool_values import arguments_in, error_in, result_in
from evalproc.read.otlp.attributes import plain

_SERVER, _CONSUMER = 2, 5
_SPAN_KINDS = {_SERVER: "server", 3: "client", 4: "producer", _CONSUMER: "consumer"}
_STATUSES = {1: "ok", 2: "error"}
_KNOWS_IF_REMOTE, _HAS_REMOTE_PARENT = 0x100, 0x200
_NO_CONTENT, _NO_WORK = Content(), Work("other")
_ERROR_MESSAGES = ("error.message", "langfuse.observation.status_message", "gen_ai.framework.error.message")
_IN_METADATA = {
    "session": ("session_id", "thread_id", "conversation_id"),
    "user": ("user_id",),
    "agent": ("lc_agent_name",),
}
_REQUEST_KEYS = ("question", "query", "task", "request", "prompt", "message", "input")
_LONGEST_REQUEST_OBJECT = 4000  # a longer one holds a history, which the model calls have too
_NOT_PROSE = re.compile(r"[\[{<]|[\w.]+[(=]|(?:None|null)$")


class SpanLayout(NamedTuple):
    """How to read the spans that have one set of known keys."""

    dialects: tuple[Dialect, ...]
    facts: tuple[tuple[str, str], ...]  # a fact and its attribute, best first


class Sender(NamedTuple):
    """The resource that a span came from."""

    attributes: Mapping[str, Any]
    service: str
    environment: str

    @classmethod
    def of(cls, attributes: Mapping[str, Any]) -> "Sender":
        environment = attributes.get("deployment.environment.name") or attributes.get("deployment.environment")
        return cls(attributes, _name(attributes.get("service.name")), _name(environment))


def call_of(span: Span, layout: SpanLayout, sender: Sender, *, embedding: bool) -> Call:
    draft = Draft()
    draft.facts = _facts(span, layout)
    for dialect in layout.dialects:
        dialect.read(draft, span)
        if draft.messages and (draft.answer or draft.calls):
            break
    get, proto, status = draft.facts.get, span.proto, _status(span)
    model = _name(get("model")) or _name(get("response_model")) or _model_in(proto.name)
    response_id = _name(get("response_id"))
    if response_id.startswith(("run-", "lc_run-")):  # LangChain's own ids
        response_id = ""
    return Call(
        origin=_origin(span, sender, draft.facts, model, response_id),
        content=_NO_CONTENT if embedding else draft.content(),
        span_name=proto.name,
        span_kind=_SPAN_KINDS.get(proto.kind, "internal"),
        status=status,
        error=_error(span) if status == "error" else "",
        finish_reason=draft.finish_reason,
        environment=sender.environment or _name(get("environment")),
        operation="embeddings" if embedding else _name(get("operation")) or "chat",
        provider=_name(get("provider")).lower(),
        input_tokens=_count(get("input_tokens")),
        output_tokens=_count(get("output_tokens")),
        cost=_number(get("cost")),
        temperature=_number(get("temperature")),
        agent=_id(get("agent")),
        user=_id(get("user")),
        attributes=span,
        resource=sender.attributes,
        retrieved=draft.retrieved,
    )


def retrieval_of(span: Span, layout: SpanLayout) -> Retrieval | None:
    """None if the documents were not recorded."""
    values = [dialect.documents(span) for dialect in layout.dialects]
    documents = next(filter(None, map(documents_in, values)), ())
    if not documents and (_status(span) == "error" or not any(map(found_nothing, values))):
        return None
    proto = span.proto
    return Retrieval(
        trace_id=proto.trace_id,
        span_id=proto.span_id,
        start_ns=time_of(proto.start_time_unix_nano),
        end_ns=time_of(proto.end_time_unix_nano),
        documents=documents,
    )


def node_of(span: Span, layout: SpanLayout, sender: Sender, *, with_work: bool) -> Node:
    facts = _facts(span, layout)
    origin = _origin(span, sender, facts)
    if not with_work:  # the calls below it take no more than this
        return Node(origin=origin, user=_id(facts.get("user")), attributes=span)
    work = next(filter(None, (it.work(span) for it in layout.dialects)), _NO_WORK)
    given = returned = ""
    failed = work.failed
    if work.kind == "tool":
        returned, reads_as_error = result_in(work.output)
        given, failed = arguments_in(work.input), failed or reads_as_error
    elif work.kind == "agent" or origin.entry:
        given, returned = _request(work.input), _prose(work.output)
    status = "error" if failed else _status(span)
    return Node(
        origin=origin,
        kind=work.kind,
        name=work.name,
        call_id=work.call_id,
        input=given,
        output=returned,
        error=_error(span) if status == "error" else "",
        span_name=span.proto.name,
        span_kind=_SPAN_KINDS.get(span.proto.kind, "internal"),
        status=status,
        environment=sender.environment or _name(facts.get("environment")),
        user=_id(facts.get("user")),
        attributes=span,
        resource=sender.attributes,
    )


def node_in_place_of(call: Call) -> Node:
    """For a call that another span records, so that the spans below it keep their way to the root."""
    return Node(
        origin=call.origin,
        span_name=call.span_name,
        span_kind=call.span_kind,
        status=call.status,
        error=call.error,
        environment=call.environment,
        user=call.user,
        input_tokens=call.input_tokens,
        output_tokens=call.output_tokens,
        attributes=call.attributes,
        resource=call.resource,
    )


def time_of(nanoseconds: int) -> int:
    return nanoseconds if nanoseconds < 2**63 else 0


def _facts(span: Span, layout: SpanLayout) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    pairs = span.pairs
    for fact, key in layout.facts:
        if fact not in facts:
            value = pairs[key].value
            if (found := value.string_value or plain(value)) != "":
                facts[fact] = found
    if "metadata" in pairs and type(fields := parse(span.text("metadata"))[0]) is dict:
        for fact, keys in _IN_METADATA.items():
            if (found := first(fields, *keys)) is not None:
                facts.setdefault(fact, found)
    return facts


def _origin(span: Span, sender: Sender, facts: dict[str, Any], model: str = "", response_id: str = "") -> Origin:
    proto = span.proto
    parent = proto.parent_span_id
    return Origin(
        proto.trace_id,
        proto.span_id,
        parent,
        span.scope,
        sender.service,
        time_of(proto.start_time_unix_nano),
        time_of(proto.end_time_unix_nano),
        model,
        response_id,
        best_session(_id(facts["session"]), span) if "session" in facts else "",
        not any(parent) or _is_called_from_outside(span),
    )


def _is_called_from_outside(span: Span) -> bool:
    kind, flags = span.proto.kind, span.proto.flags
    if flags & _KNOWS_IF_REMOTE:
        return bool(flags & _HAS_REMOTE_PARENT)
    if kind == _CONSUMER:
        return not span.scope.startswith("autogen")  # whose agents pass messages within one process
    return bool(kind == _SERVER or flags & _HAS_REMOTE_PARENT)


def _status(span: Span) -> str:
    return "error" if "error.type" in span.pairs else _STATUSES.get(span.proto.status.code, "unset")


def _error(span: Span) -> str:
    """The message of a failure. A status that only repeats `error.type` is none."""
    raised = (fields.text("exception.message") for _, fields in reversed(span.events(("exception",))))
    described = span.proto.status.message
    messages = (*raised, *map(span.text, _ERROR_MESSAGES), "" if described == span.get("error.type") else described)
    return error_in(next(filter(None, messages), ""))


def _request(value: Any) -> str:
    """The user's words, where an agent's span has them alone or as one plain argument."""
    if type(value) is str and value.startswith("{") and len(value) < _LONGEST_REQUEST_OBJECT:
        fields, cut = parse(value)
        value = first(fields, *_REQUEST_KEYS) if type(fields) is dict and not cut else None
    return _prose(value)


def _prose(value: Any) -> str:
    """Only text that a person could have read as it is: no JSON and no printed object."""
    text = without_thoughts(unquoted(value)) if type(value) is str else ""
    return "" if _NOT_PROSE.match(text) else clean(text)


def _model_in(span_name: str) -> str:
    return span_name.removeprefix("chat ") if span_name.startswith("chat ") else ""


def _name(value: Any) -> str:
    if type(value) is str:
        return value
    return str(value) if type(value) is int and value.bit_length() <= 64 else ""


def _id(value: Any) -> str:
    """MLflow and Langfuse put an id or a name in quotes."""
    return "" if value is None else unquoted(_name(value))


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
