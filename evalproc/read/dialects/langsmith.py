"""LangSmith's OpenTelemetry export. Its `gen_ai.operation.name` calls a retriever `embeddings`."""

from typing import Any

from evalproc.read.dialects.base import Dialect, Kind, Span, kind_by
from evalproc.read.messages.draft import Draft

_KINDS = {"llm": Kind.CALL, "embedding": Kind.EMBEDDING, "retriever": Kind.RETRIEVAL}


def _json(span: Span, key: str) -> Any:
    value = span.get(key)
    return value.decode(errors="replace") if type(value) is bytes else value


def _read(draft: Draft, span: Span) -> None:
    draft.read_input(_json(span, "gen_ai.prompt"))
    draft.read_output(_json(span, "gen_ai.completion"))
    if provider := span.text("langsmith.metadata.ls_provider"):  # `gen_ai.system` is only a guess
        draft.facts["provider"] = provider


DIALECT = Dialect(
    marks=("langsmith.span.kind",),
    kind=kind_by("langsmith.span.kind", _KINDS),
    read=_read,
    documents=lambda span: _json(span, "gen_ai.completion"),
    facts={
        "model": ("langsmith.metadata.ls_model_name",),
        "temperature": ("langsmith.metadata.ls_temperature",),
        "session": (
            "langsmith.metadata.session_id",
            "langsmith.metadata.thread_id",
            "langsmith.metadata.conversation_id",
        ),
        "user": ("langsmith.metadata.user_id",),
    },
)
