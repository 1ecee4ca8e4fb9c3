"""MLflow Tracing, which writes every value as JSON, strings too."""

from typing import Any

from evalproc.read.dialects.base import Dialect, Kind, Span, Work, kind_by
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse, unquoted
from evalproc.read.messages.shapes import dig

_KINDS = {"chat_model": Kind.CALL, "llm": Kind.CALL, "embedding": Kind.EMBEDDING, "retriever": Kind.RETRIEVAL}


def _value(span: Span, key: str) -> Any:
    return _decoded(span.text(key))


def _decoded(text: str) -> Any:
    return None if text in ("", "null") else unquoted(text)


def _read(draft: Draft, span: Span) -> None:
    draft.facts.update({name: _decoded(it) for name, it in draft.facts.items() if type(it) is str})
    draft.suggest(
        model=_value(span, "model"),
        response_model=_value(span, "mlflow.llm.model"),
        provider=_value(span, "mlflow.llm.provider"),
    )
    draft.note_usage(span.get("mlflow.chat.tokenUsage"))
    draft.read_tools(_value(span, "mlflow.chat.tools"))
    draft.read_input(_value(span, "mlflow.spanInputs"))
    draft.read_output(_value(span, "mlflow.spanOutputs"))
    if costs := span.text("mlflow.llm.cost"):
        draft.suggest(cost=dig(parse(costs)[0], "total_cost"))


def _work(span: Span) -> Work | None:
    kind, name = _value(span, "mlflow.spanType"), span.proto.name
    if kind is None:  # the application's own span
        return None
    given, returned = span.get("mlflow.spanInputs"), span.get("mlflow.spanOutputs")
    if kind == "TOOL":
        return Work("tool", name, given, returned, _value(span, "tool_call_id") or "")
    return Work("agent" if kind == "AGENT" else "other", name, given, returned)


DIALECT = Dialect(
    marks=("mlflow.spanType",),
    kind=kind_by("mlflow.spanType", _KINDS),
    read=_read,
    documents=lambda span: _value(span, "mlflow.spanOutputs"),
    work=_work,
)
