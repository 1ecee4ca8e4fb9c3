"""Langfuse's SDKs."""

from typing import Any

from evalproc.read.dialects.base import Dialect, Kind, Span, Work, kind_by
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse, unquoted
from evalproc.read.messages.shapes import dig

_KINDS = {"generation": Kind.CALL, "embedding": Kind.EMBEDDING, "retriever": Kind.RETRIEVAL}


def _read(draft: Draft, span: Span) -> None:
    request, cut = parse(span.text("langfuse.observation.input"))
    if type(request) is list and request and _is_definition(request[-1]):
        draft.read_tools([item["content"] for item in request if _is_definition(item)])
        draft.read_input([item for item in request if not _is_definition(item)])
    else:
        draft.read_input(request if request and not cut else span.get("langfuse.observation.input"))
    draft.read_output(span.get("langfuse.observation.output"))
    draft.note_parameters(span.get("langfuse.observation.model.parameters"))
    draft.note_usage(span.get("langfuse.observation.usage_details"))
    if costs := span.text("langfuse.observation.cost_details"):
        draft.suggest(cost=dig(parse(costs)[0], "total"))


def _is_definition(item: Any) -> bool:
    """Its LangChain callback passes the tools on offer off as tools' turns."""
    content = dig(item, "content")
    is_schema = type(content) is dict and not content.keys().isdisjoint(("function", "parameters", "input_schema"))
    return is_schema and item.get("role") == "tool" and "tool_call_id" not in item


def _work(span: Span) -> Work:
    kind, get = span.text("langfuse.observation.type"), span.get
    given, returned = get("langfuse.observation.input"), get("langfuse.observation.output")
    if kind == "tool":
        call_id = unquoted(span.text("langfuse.observation.metadata.tool_call_id"))
        return Work("tool", span.proto.name, given, returned, call_id, get("langfuse.observation.level") == "ERROR")
    return Work("agent" if kind == "agent" else "other", span.proto.name, given, returned)


DIALECT = Dialect(
    marks=("langfuse.observation.type",),
    kind=kind_by("langfuse.observation.type", _KINDS),
    read=_read,
    documents=lambda span: span.get("langfuse.observation.output"),
    work=_work,
    facts={
        "model": ("langfuse.observation.model.name",),
        "session": ("langfuse.session.id", "langfuse.trace.metadata.thread_id"),
        "agent": ("langfuse.observation.metadata.lc_agent_name",),
        "user": ("langfuse.user.id",),
        "environment": ("langfuse.environment",),
    },
)
