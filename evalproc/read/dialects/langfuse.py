"""Langfuse's SDKs."""

from evalproc.read.dialects.base import Dialect, Kind, Span, kind_by
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import dig

_KINDS = {"generation": Kind.CALL, "embedding": Kind.EMBEDDING, "retriever": Kind.RETRIEVAL}


def _read(draft: Draft, span: Span) -> None:
    draft.read_input(span.get("langfuse.observation.input"))
    draft.read_output(span.get("langfuse.observation.output"))
    draft.note(span.get("langfuse.observation.model.parameters"))
    draft.note_usage(span.get("langfuse.observation.usage_details"))
    if costs := span.text("langfuse.observation.cost_details"):
        draft.suggest(cost=dig(parse(costs)[0], "total"))


DIALECT = Dialect(
    marks=("langfuse.observation.type",),
    kind=kind_by("langfuse.observation.type", _KINDS),
    read=_read,
    documents=lambda span: span.get("langfuse.observation.output"),
    facts={
        "model": ("langfuse.observation.model.name",),
        "session": ("langfuse.session.id",),
        "user": ("langfuse.user.id",),
        "environment": ("langfuse.environment",),
    },
)
