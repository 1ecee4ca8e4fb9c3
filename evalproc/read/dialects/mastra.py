"""Mastra. Its `chat` span covers an agent's whole loop, and each call in it is a `model_step`."""

from collections.abc import Iterable

from msgspec.structs import replace

from evalproc.model import Call, Node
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


def with_tokens_of_loops(calls: list[Call]) -> list[Call]:
    """Only a loop's span has tokens, so its last step takes them all."""
    loops = _loops(calls)
    steps = sorted((it for it in calls if it.origin.parent_span_id in loops), key=lambda it: it.origin.end_ns)
    counted = {step.origin.parent_span_id for step in steps if step.input_tokens is not None}
    last = {step.origin.parent_span_id: step for step in steps if step.origin.parent_span_id not in counted}
    filled = {
        step.origin.span_id: replace(step, input_tokens=loops[at].input_tokens, output_tokens=loops[at].output_tokens)
        for at, step in last.items()
    }
    return [filled.get(call.origin.span_id, call) for call in calls]


def counting_tokens(calls: list[Call], nodes: list[Node]) -> list[Call | Node]:
    """The spans whose tokens add up to those of their run: a loop stands for its steps."""
    loops = _loops(nodes)
    return [*loops.values(), *(call for call in calls if call.origin.parent_span_id not in loops)]


def _loops(spans: Iterable[Call | Node]) -> dict[bytes, Call | Node]:
    return {it.origin.span_id: it for it in spans if it.input_tokens and it.origin.scope.startswith("@mastra")}


DIALECT = Dialect(
    marks=(_TYPE,),
    kind=_kind,
    read=_read,
    work=_work,
    facts={"session": ("mastra.metadata.threadId",), "user": ("mastra.metadata.resourceId",)},
)
