"""Google's Agent Development Kit 1.x, which keeps Gemini's request and response on its `call_llm` span."""

from evalproc.read.dialects.base import Dialect, Span
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import dig


def _read(draft: Draft, span: Span) -> None:
    draft.read_input(span.get("gcp.vertex.agent.llm_request"))
    response, cut = parse(span.text("gcp.vertex.agent.llm_response"))
    if response and not draft.has_reply:
        draft.add_reply([dig(response, "content")], choices=False)
        draft.truncated |= cut


DIALECT = Dialect(marks=("gen_ai.request.model",), read=_read, facts={"session": ("gcp.vertex.agent.session_id",)})
