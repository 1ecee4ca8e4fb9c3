"""OpenLLMetry's indexed keys, `gen_ai.prompt.N.content`. Its later releases follow the conventions."""

from typing import Any

from evalproc.read.dialects.base import Dialect, Kind, Span, Work
from evalproc.read.dialects.conventions import operation_kind
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import embedded


def _kind(span: Span) -> Kind | None:
    if kind := operation_kind(span.text("llm.request.type")):
        return kind
    if "traceloop.span.kind" in span:
        return Kind.RETRIEVAL if "retriever" in span.text("traceloop.entity.name").lower() else Kind.OTHER
    return None


def _read(draft: Draft, span: Span) -> None:
    if not draft.messages:
        for message in _messages(draft, span, "gen_ai.prompt"):
            draft.add_message(message)
        if draft.messages and span.proto.dropped_attributes_count:
            draft.truncated = True
    if not draft.has_reply:
        draft.add_reply(_messages(draft, span, "gen_ai.completion"), choices=True)
    read_functions(draft, span)
    span.check_for_cuts(draft)


def _messages(draft: Draft, span: Span, prefix: str) -> list[dict[str, Any]]:
    messages = [message for message in span.indexed(prefix) if type(message) is dict]
    for message in messages:
        # A legacy completion's prompt is under `user`.
        message["content"], cut = embedded(message.get("content") or message.get("user"))
        message.setdefault("role", "")
        draft.truncated |= cut
    return messages


def read_functions(draft: Draft, span: Span) -> None:
    if "llm.request.functions.0.name" in span:
        functions = [function for function in span.indexed("llm.request.functions") if type(function) is dict]
        for function in functions:
            if type(schema := function.get("parameters")) is str:
                function["parameters"], _ = parse(schema)
        draft.read_tools(functions)


def _work(span: Span) -> Work | None:
    kind, name = span.text("traceloop.span.kind"), span.text("traceloop.entity.name")
    if kind not in ("tool", "agent", "workflow"):
        return None
    given, returned = span.get("traceloop.entity.input"), span.get("traceloop.entity.output")
    return Work("tool" if kind == "tool" else "agent", name, given, returned)


DIALECT = Dialect(
    # An SDK keeps 128 attributes, so a long conversation can push out all the others.
    marks=(
        "llm.request.type",
        "traceloop.span.kind",
        "gen_ai.prompt.0.content",
        "gen_ai.completion.0.content",
    ),
    kind=_kind,
    read=_read,
    documents=lambda span: span.get("traceloop.entity.output"),
    work=_work,
    facts={
        "operation": ("llm.request.type",),
        "finish_reason": ("gen_ai.completion.0.finish_reason",),
        "session": (
            "traceloop.association.properties.session_id",
            "traceloop.association.properties.thread_id",
        ),
        "user": ("traceloop.association.properties.user_id", "gen_ai.user", "llm.user"),
    },
)
