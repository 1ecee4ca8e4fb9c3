"""The current GenAI conventions: the official instrumentations, and any library that follows them."""

from evalproc.read.dialects.base import Dialect, Kind, Span, Work
from evalproc.read.messages.events import read_messages

_OPERATIONS = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "completion", "responses"), Kind.CALL),
    **dict.fromkeys(("embeddings", "embedding", "embed", "embed_content"), Kind.EMBEDDING),
    **dict.fromkeys(("retrieval", "retrieve", "vector_db_retrieve"), Kind.RETRIEVAL),
}
_NOT_CALLS = (
    *("agent", "tool", "workflow", "task", "chain", "step", "cycle", "handoff", "guardrail", "rerank"),
    *("image", "audio", "speech", "transcri", "moderation", "vector", "framework", "memory", "eval", "fetch"),
    *("stt", "tts"),
)
_MODELS = ("gen_ai.request.model", "gen_ai.response.model")
_REPLIES = ("gen_ai.output.messages", "gen_ai.completion")
# The later names are ADK's and pydantic-ai's, from before the conventions had any.
_ARGUMENTS = ("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "tool_arguments")
_RESULTS = ("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "tool_response")
MARKS = ("gen_ai.operation.name", "gen_ai.retrieval.documents", *_MODELS, *_REPLIES)


def operation_kind(operation: str) -> Kind | None:
    operation = operation.lower()
    if kind := _OPERATIONS.get(operation):
        return kind
    return Kind.OTHER if any(word in operation for word in _NOT_CALLS) else None


def guess_kind(span: Span) -> Kind:
    """For a span whose operation is missing or unknown."""
    if "gen_ai.retrieval.documents" in span:
        return Kind.RETRIEVAL
    if "embed" in span.text("gen_ai.request.model") + span.text("gen_ai.operation.name"):
        return Kind.EMBEDDING
    if span.proto.name.startswith(("invoke_", "execute_", "create_agent")) or "gen_ai.tool.call.id" in span:
        return Kind.OTHER
    if "gen_ai.agent.name" in span and "gen_ai.response.id" not in span:
        return Kind.OTHER
    if any(key in span for key in (*_MODELS, *_REPLIES, "gen_ai.completion.0.content")):
        return Kind.CALL
    return Kind.CALL if span.proto.status.code and span.proto.name.startswith("chat ") else Kind.OTHER


def _work(span: Span) -> Work | None:
    operation = span.text("gen_ai.operation.name")
    if operation == "invoke_agent" and span.scope == "openlit.instrumentation.langgraph":  # a visit to a node
        return Work("other")
    if operation in ("invoke_agent", "invoke_workflow"):
        # Its messages are left to the model calls: they may hold the whole history, or every lead-in.
        name = span.text("gen_ai.agent.name") or span.text("gen_ai.workflow.name")
        return Work("agent", name, output=span.get("final_result"))
    if operation != "execute_tool" and (operation or "gen_ai.tool.name" not in span):
        return None
    name = span.text("gen_ai.tool.name") or span.proto.name.removeprefix("execute_tool ")
    if name.startswith("(merged"):  # ADK's summary of tools that were asked for together
        return Work("other")
    arguments, result = span.first(*_ARGUMENTS), span.first(*_RESULTS)
    for event, fields in span.events(("gen_ai.tool.message", "gen_ai.choice")):  # Strands
        if event == "gen_ai.choice":
            result = result or fields.get("message")
        else:
            arguments = arguments or fields.get("content")
    failed = span.text("gen_ai.tool.status") == "error"
    return Work("tool", name, arguments, result, span.text("gen_ai.tool.call.id"), failed)


DIALECT = Dialect(
    marks=(*MARKS, "gen_ai.tool.name"),
    kind=lambda span: operation_kind(span.text("gen_ai.operation.name")),
    read=read_messages,
    documents=lambda span: span.get("gen_ai.retrieval.documents"),
    work=_work,
    facts={
        "model": ("gen_ai.request.model",),
        "response_model": ("gen_ai.response.model",),
        "response_id": ("gen_ai.response.id",),
        "operation": ("gen_ai.operation.name",),
        "finish_reason": ("gen_ai.response.finish_reasons", "gen_ai.response.finish_reason"),
        "provider": ("gen_ai.provider.name", "gen_ai.system"),
        "input_tokens": ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
        "output_tokens": ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
        "temperature": ("gen_ai.request.temperature",),
        "agent": ("gen_ai.agent.name",),
        "session": ("gen_ai.conversation.id", "session.id"),
        "user": ("user.id", "enduser.id"),
        "environment": ("deployment.environment.name", "deployment.environment"),
    },
)
