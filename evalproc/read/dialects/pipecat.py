"""Pipecat, which names a call's text `input` and `output`."""

from evalproc.read.dialects import conventions
from evalproc.read.dialects.base import Dialect, Span
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.shapes import clean


def _read(draft: Draft, span: Span) -> None:
    if span.scope.startswith("pipecat"):
        draft.read_system(span.first("system", "system_instructions", "param.system_instruction"))
        draft.read_input(span.get("input"))
        draft.read_tools(span.get("tools"))
        draft.answer = draft.answer or clean(span.text("output"))


DIALECT = Dialect(marks=conventions.MARKS, read=_read, facts={"session": ("conversation.id",)})
