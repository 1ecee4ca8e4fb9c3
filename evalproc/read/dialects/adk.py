"""Google's Agent Development Kit 1.x, which keeps Gemini's request and response on its `call_llm` span."""

from evalproc.read.dialects.base import Dialect, Span
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import dig

_REQUEST, _RESPONSE = "gcp.vertex.agent.llm_request", "gcp.vertex.agent.llm_response"


def _read(draft: Draft, span: Span) -> None:
    if _REQUEST not in span.pairs and _RESPONSE not in span.pairs:
        return
    draft.read_input(span.get(_REQUEST))
    response, cut = parse(span.text(_RESPONSE))
    if response and not draft.has_reply:
        draft.add_reply([dig(response, "content")], choices=False)
        draft.truncated |= cut


DIALECT = Dialect(marks=("gen_ai.request.model",), read=_read, facts={"session": ("gcp.vertex.agent.session_id",)})
