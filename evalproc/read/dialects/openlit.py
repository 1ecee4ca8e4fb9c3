"""Flat text under `gen_ai.prompt` and `gen_ai.completion`, on the span or its events, as in OpenLIT 1.33."""

from evalproc.read.dialects import conventions
from evalproc.read.dialects.base import Dialect, Span
from evalproc.read.draft import Draft
from evalproc.read.shapes import tool_calls

_EVENTS = ("gen_ai.content.prompt", "gen_ai.content.completion")


def _read(draft: Draft, span: Span) -> None:
    for fields in (span, *(attributes for _, attributes in span.events(_EVENTS))):
        draft.read_input(fields.get("gen_ai.prompt") or fields.get("gen_ai.content.prompt"))
        draft.read_output(fields.get("gen_ai.completion") or fields.get("gen_ai.content.completion"))
    draft.calls = draft.calls or tool_calls(span.get("gen_ai.response.tool_calls"))
    if draft.answer == "None" and draft.calls:  # Python's None, printed
        draft.answer = ""


DIALECT = Dialect(
    marks=conventions.MARKS,
    read=_read,
    facts={"cost": ("gen_ai.usage.cost",), "user": ("gen_ai.request.user",)},
)
