"""In-house spans, laid out as an entry of `mappings:` says."""

from evalproc.config.reading import SpanMapping
from evalproc.read.dialects.base import Dialect, Kind, Span
from evalproc.read.messages.documents import passages_in
from evalproc.read.messages.draft import Draft


def dialect_for(mapping: SpanMapping) -> Dialect:
    def read(draft: Draft, span: Span) -> None:
        if mapping.system_prompt:
            draft.read_system(span.get(mapping.system_prompt))
        draft.read_input(span.get(mapping.prompt))
        draft.read_output(span.get(mapping.answer))
        if mapping.context:
            draft.retrieved = passages_in(span.get(mapping.context))
        if mapping.model and mapping.model in span:
            draft.facts["model"] = span[mapping.model]
        span.check_for_cuts(draft)

    return Dialect(marks=(mapping.answer,), kind=lambda _: Kind.CALL, read=read)
