"""The GenAI events on the span itself, as Strands, Semantic Kernel and Azure's clients write them."""

from evalproc.read.dialects import conventions
from evalproc.read.dialects.base import Dialect, Span
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.events import EVENT_NAMES, read_event


def _read(draft: Draft, span: Span) -> None:
    if events := span.events(EVENT_NAMES):
        found = Draft()
        for name, attributes in events:
            read_event(found, name, attributes)
        draft.fill_from(found)


DIALECT = Dialect(marks=conventions.MARKS, read=_read)
