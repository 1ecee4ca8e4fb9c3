"""The Vercel AI SDK's own `ai.*` attributes. From version 7 it follows the conventions."""

from evalproc.read.dialects.base import Dialect, Kind, Span, Work
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.shapes import clean, tool_calls

_METADATA = ("ai.telemetry.metadata.", "ai.settings.context.")
_STEPS = {"doGenerate": Kind.CALL, "doStream": Kind.CALL, "doEmbed": Kind.EMBEDDING}


def _kind(span: Span) -> Kind:
    return _STEPS.get(span.text("ai.operationId").rpartition(".")[2], Kind.OTHER)


def _read(draft: Draft, span: Span) -> None:
    draft.read_input(span.get("ai.prompt.messages"))
    draft.read_tools(span.get("ai.prompt.tools"))
    draft.answer = clean(span.text("ai.response.text") or span.text("ai.response.object"))
    draft.calls = tool_calls(span.get("ai.response.toolCalls"))
    if provider := span.text("ai.model.provider"):  # `openai.chat`
        draft.facts["provider"] = provider.partition(".")[0]
    span.check_for_cuts(draft)


def _work(span: Span) -> Work:
    if span.text("ai.operationId") != "ai.toolCall":
        return Work("other")
    arguments = span.first("ai.toolCall.args", "ai.toolCall.input")
    result = span.first("ai.toolCall.result", "ai.toolCall.output")
    return Work("tool", span.text("ai.toolCall.name"), arguments, result, span.text("ai.toolCall.id"))


DIALECT = Dialect(
    marks=("ai.operationId",),
    kind=_kind,
    read=_read,
    work=_work,
    facts={
        "model": ("ai.model.id",),
        "response_id": ("ai.response.id",),
        "input_tokens": ("ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens"),
        "output_tokens": ("ai.usage.outputTokens", "ai.usage.completionTokens"),
        "temperature": ("ai.settings.temperature",),
        "agent": ("ai.telemetry.functionId",),
        "finish_reason": ("ai.response.finishReason",),
        "session": tuple(place + key for place in _METADATA for key in ("sessionId", "session_id")),
        "user": tuple(place + key for place in _METADATA for key in ("userId", "user_id")),
    },
)
