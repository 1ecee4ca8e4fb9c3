"""Haystack: its own tracer, and the reprs of its messages that OpenInference records."""

from typing import Any

from evalproc.read.dialects.base import Dialect, Kind, Span, Work
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse, parse_repr
from evalproc.read.messages.shapes import dig

_COMPONENT, _STEP_INPUT = "haystack.component.type", "haystack.agent.step.llm.input"
_AGENT, _TOOL = "haystack.agent.max_steps", "haystack.tool.name"
_PARTS = {"ToolCall": "tool_call", "ToolCallResult": "tool_call_result"}


def _kind(span: Span) -> Kind:
    component = span.text(_COMPONENT)
    if _STEP_INPUT in span or (component.endswith("Generator") and "Image" not in component):
        return Kind.CALL
    if component.endswith("Embedder"):
        return Kind.EMBEDDING
    return Kind.RETRIEVAL if component.endswith("Retriever") else Kind.OTHER


def _read(draft: Draft, span: Span) -> None:
    draft.read_input(span.first(_STEP_INPUT, "haystack.component.input"))
    output, cut = parse(span.text("haystack.agent.step.llm.output") or span.text("haystack.component.output"))
    draft.truncated |= cut
    if reply := dig(output, "replies", 0):
        draft.add_reply([reply], choices=False)
    meta = dig(reply, "meta") or dig(output, "meta", 0)
    draft.suggest(model=dig(meta, "model"), finish_reason=dig(meta, "finish_reason"))
    draft.note_usage(dig(meta, "usage"))


def _work(span: Span) -> Work:
    if _TOOL in span:
        arguments, result = span.get("haystack.agent.step.tool.input"), span.get("haystack.agent.step.tool.output")
        return Work("tool", span.text(_TOOL), arguments, result, failed=bool(span.get("haystack.tool.error")))
    if span.text(_COMPONENT) == "Agent":
        return Work("agent", span.text("haystack.component.name"))
    return Work("agent" if _AGENT in span else "other")


def read_reprs(draft: Draft, request: str) -> None:
    """Takes the messages only if every one can be read."""
    fields, cut = parse(request)
    printed = dig(fields, "messages")
    if type(printed) is list and not cut:
        messages: list[Any] = [parse_repr(item) if type(item) is str else None for item in printed]
        if all(type(dig(message, "_content")) is list for message in messages):
            for message in messages:
                draft.add_message({"role": message.get("_role"), "content": [*map(_part, message["_content"])]})


def _part(part: Any) -> Any:
    name = dig(part, "class")
    if type(name) is str and name in _PARTS:
        return {_PARTS[name]: part}
    return {"text": dig(part, "text")}


DIALECT = Dialect(
    marks=(_COMPONENT, _STEP_INPUT, _AGENT, _TOOL),
    kind=_kind,
    read=_read,
    documents=lambda span: span.get("haystack.component.output"),
    work=_work,
)
