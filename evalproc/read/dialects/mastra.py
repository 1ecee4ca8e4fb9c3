"""Mastra. Its `chat` span covers an agent's whole loop, and each call in it is a `model_step`."""

from evalproc.read.dialects.base import Dialect, Kind, Span, Work
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import clean, dig, tool_calls

_TYPE, _INPUT = "mastra.span.type", "mastra.model_step.input"


def _kind(span: Span) -> Kind | None:
    span_type = span.text(_TYPE)
    if span_type == "model_step":
        return Kind.CALL if _INPUT in span else Kind.OTHER
    if span_type == "model_generation":
        return Kind.LOOP
    return Kind.EMBEDDING if span_type.endswith("embedding") else Kind.OTHER


def _read(draft: Draft, span: Span) -> None:
    draft.read_input(span.get(_INPUT))
    output, cut = parse(span.text("mastra.model_step.output"))
    draft.truncated |= cut
    if type(text := dig(output, "text")) is str:
        draft.answer = clean(text)
    draft.calls = tool_calls(dig(output, "toolCalls"))
    model, _ = parse(span.text("mastra.metadata.modelMetadata"))
    provider = dig(model, "modelProvider") or span.text("gen_ai.provider.name")  # `openai.chat`
    draft.suggest(model=dig(model, "modelId"))
    draft.facts["provider"] = str(provider).partition(".")[0]


def _work(span: Span) -> Work | None:
    if span.text(_TYPE) != "agent_run":
        return None
    answer = dig(parse(span.text("mastra.agent_run.output"))[0], "text")
    return Work("agent", span.text("gen_ai.agent.name"), span.get("mastra.agent_run.input"), answer)


DIALECT = Dialect(
    marks=(_TYPE,),
    kind=_kind,
    read=_read,
    work=_work,
    facts={"session": ("mastra.metadata.threadId",), "user": ("mastra.metadata.resourceId",)},
)
