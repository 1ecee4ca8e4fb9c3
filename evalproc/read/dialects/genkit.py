"""Genkit. Its `generate` spans repeat the calls, which are the spans of the subtype `model`."""

from evalproc.read.dialects.base import Dialect, Kind, Span, Work, kind_by
from evalproc.read.messages.documents import documents_in
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import dig

_SUBTYPE = "genkit:metadata:subtype"
_KINDS = {"model": Kind.CALL, "embedder": Kind.EMBEDDING, "retriever": Kind.RETRIEVAL}


def _read(draft: Draft, span: Span) -> None:
    provider, _, model = span.text("genkit:name").partition("/")
    draft.suggest(model=model or provider, provider=provider if model else None)
    request, cut = parse(span.text("genkit:input"))
    draft.truncated |= cut
    draft.read_input(request)
    draft.retrieved = documents_in(dig(request, "docs"))
    draft.read_output(span.get("genkit:output"))


def _work(span: Span) -> Work:
    subtype = span.text(_SUBTYPE)
    if not subtype.startswith("tool") and subtype not in ("agent", "flow"):
        return Work("other")
    name, given, returned = span.text("genkit:name"), span.get("genkit:input"), span.get("genkit:output")
    failed = span.text("genkit:state") == "error"
    return Work("tool" if subtype.startswith("tool") else "agent", name, given, returned, failed=failed)


DIALECT = Dialect(
    marks=(_SUBTYPE,),
    kind=kind_by(_SUBTYPE, _KINDS),
    read=_read,
    documents=lambda span: span.get("genkit:output"),
    work=_work,
    facts={"session": ("genkit:metadata:agent:sessionId", "genkit:sessionId")},
)
