"""LangSmith's OpenTelemetry export. Its `gen_ai.operation.name` calls a retriever `embeddings`."""

from typing import Any

from evalproc.read.dialects.base import Dialect, Kind, Span, Work, kind_by
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse

_KINDS = {"llm": Kind.CALL, "embedding": Kind.EMBEDDING, "retriever": Kind.RETRIEVAL}


def _value(span: Span, key: str) -> Any:
    """It may write its JSON as bytes."""
    value = span.get(key)
    return value.decode(errors="replace") if type(value) is bytes else value


def _read(draft: Draft, span: Span) -> None:
    draft.read_input(_value(span, "gen_ai.prompt"))
    draft.read_output(_value(span, "gen_ai.completion"))
    if provider := span.text("langsmith.metadata.ls_provider"):  # `gen_ai.system` is only a guess
        draft.facts["provider"] = provider


def _work(span: Span) -> Work:
    failed = bool(span.events(("exception",)))  # its status is OK all the same
    if span.text("langsmith.span.kind") != "tool":
        return Work("other", failed=failed)
    result = _value(span, "gen_ai.completion")
    if type(result) is str and type(fields := parse(result)[0]) is dict and fields.keys() == {"output"}:
        result = fields["output"]
    name = span.text("gen_ai.tool.name") or span.proto.name
    return Work("tool", name, _value(span, "gen_ai.prompt"), result, span.text("gen_ai.tool.call.id"), failed)


DIALECT = Dialect(
    marks=("langsmith.span.kind",),
    kind=kind_by("langsmith.span.kind", _KINDS),
    read=_read,
    documents=lambda span: _value(span, "gen_ai.completion"),
    work=_work,
    facts={
        "model": ("langsmith.metadata.ls_model_name",),
        "temperature": ("langsmith.metadata.ls_temperature",),
        "session": (
            "langsmith.metadata.session_id",
            "langsmith.metadata.thread_id",
            "langsmith.metadata.conversation_id",
        ),
        "agent": ("langsmith.metadata.lc_agent_name",),
        "user": ("langsmith.metadata.user_id",),
    },
)
