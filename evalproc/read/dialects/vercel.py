"""The Vercel AI SDK's own `ai.*` attributes. From version 7 it follows the conventions."""

from evalproc.read.dialects.base import Dialect, Kind, Span
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.shapes import clean, tool_calls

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


DIALECT = Dialect(
    marks=("ai.operationId",),
    kind=_kind,
    read=_read,
    facts={
        "model": ("ai.model.id",),
        "response_id": ("ai.response.id",),
        "input_tokens": ("ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens"),
        "output_tokens": ("ai.usage.outputTokens", "ai.usage.completionTokens"),
        "temperature": ("ai.settings.temperature",),
        "agent": ("ai.telemetry.functionId",),
        "session": ("ai.telemetry.metadata.sessionId", "ai.telemetry.metadata.session_id"),
        "user": ("ai.telemetry.metadata.userId", "ai.telemetry.metadata.user_id"),
    },
)
