"""OpenInference, which Arize and Phoenix use."""

import re
from typing import Any

from evalproc.read.dialects import dspy, haystack
from evalproc.read.dialects.base import Dialect, Kind, Span, Work, kind_by
from evalproc.read.messages.documents import found_nothing
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.shapes import dig

_named_kind = kind_by(
    "openinference.span.kind", {"llm": Kind.CALL, "embedding": Kind.EMBEDDING, "retriever": Kind.RETRIEVAL}
)
_LLAMA_INDEX_CALL = re.compile(r"\.a?(stream_)?(chat|complete)$")
_THOUGHT = re.compile(r'"thought": ?true')
_METHOD = re.compile(r"\.(?:a?run|a?call|__call__|_execute_core|forward)$")
_HANDOFF = "handoff to "
_RESPONSE_ID = re.compile(r'\{"id": ?"([\w-]+)"')


def _kind(span: Span) -> Kind:
    kind = _named_kind(span)
    # LlamaIndex gives the kind LLM to every method of a model, such as the `predict` around a `chat`.
    if kind is Kind.CALL and span.scope.endswith("llama_index"):
        called = "llm.output_messages.0.message.role" in span or _LLAMA_INDEX_CALL.search(span.proto.name)
        return kind if called else Kind.OTHER
    return kind


def _read(draft: Draft, span: Span) -> None:
    draft.note_parameters(span.get("llm.invocation_parameters"))
    request, response = span.text("input.value"), span.text("output.value")
    if span.scope.endswith("dspy") and dspy.read_reprs(draft, request, response):
        draft.facts["model"] = span.text("llm.model_name") or draft.facts.get("model")  # without its provider
        return
    if span.scope.endswith("haystack"):  # whose flattened messages lack tool calls and results
        haystack.read_reprs(draft, request)
    if not draft.messages:
        for message in span.indexed("llm.input_messages"):
            draft.add_message(_with_function_call(message))
    draft.add_reply([_with_function_call(item) for item in span.indexed("llm.output_messages")], choices=True)
    if "llm.tools.0.tool.json_schema" in span:
        draft.read_tools([dig(tool, "json_schema") for tool in span.indexed("llm.tools")])
    if found := _RESPONSE_ID.match(response):
        draft.suggest(response_id=found[1])
    if not span.scope.endswith("llama_index"):  # whose raw values are reprs
        _prefer_raw(draft, span, request, response)
    if not draft.messages:
        draft.read_input(span.get("llm.prompts") or span.get("llm.prompts.0.prompt.text") or request)
    if not draft.has_reply:
        draft.read_output(span.get("llm.choices.0.completion.text") or response)
    span.check_for_cuts(draft)


def _prefer_raw(draft: Draft, span: Span, request: str, response: str) -> None:
    """The provider's own JSON is the better source where flattening loses something.

    An SDK keeps 128 attributes, a tool's result can look like a user's turn, a search that the provider
    ran itself looks like a tool call, and Gemini's thoughts look like its answer.
    """
    dropped = span.proto.dropped_attributes_count
    if dropped or (len(draft.messages) > 1 and draft.messages[-2].tool_calls and draft.messages[-1].role == "user"):
        raw = Draft()
        if raw.read_input(request) and raw.messages and not raw.truncated:
            draft.system, draft.messages = raw.system, raw.messages
        elif dropped:
            draft.truncated = True
    thinks = "llm.output_messages.0.message.contents.0.message_content.text" in span and _THOUGHT.search(response)
    if dropped or draft.calls or thinks:
        raw = Draft()
        if raw.read_output(response) and (raw.has_reply or thinks) and not raw.truncated:
            draft.answer, draft.calls, draft.evidence = raw.answer, raw.calls, raw.evidence


def _with_function_call(message: object) -> object:
    if type(message) is dict and "function_call_name" in message:
        arguments = message.get("function_call_arguments_json")
        return {**message, "function_call": {"name": message["function_call_name"], "arguments": arguments}}
    return message


def _documents(span: Span) -> Any:
    output = span.get("output.value")
    return span.indexed("retrieval.documents") or (output if found_nothing(output) else None)


def _work(span: Span) -> Work:
    kind, name = span.text("openinference.span.kind"), _METHOD.sub("", span.proto.name)
    given, returned = span.get("input.value"), span.get("output.value")
    if kind == "TOOL" and name.startswith(_HANDOFF):  # OpenAI Agents; the model's call says the same
        return Work("other")
    if kind == "TOOL" or (kind == "AGENT" and "tool.name" in span):  # LangChain's tool with "agent" in its name
        return Work("tool", span.text("tool.name") or name, given, returned, span.text("tool.id"))
    if kind == "AGENT":
        return Work("agent", span.text("agent.name") or name, given, returned)
    return Work("agent" if name.endswith(".kickoff") else "other", "", given, returned)  # CrewAI's crew


DIALECT = Dialect(
    marks=("openinference.span.kind",),
    kind=_kind,
    read=_read,
    documents=_documents,
    work=_work,
    facts={
        "model": ("llm.request.model_name",),
        "response_model": ("llm.model_name", "embedding.model_name"),
        "finish_reason": ("llm.finish_reason",),
        "provider": ("llm.provider", "llm.system"),
        "input_tokens": ("llm.token_count.prompt",),
        "output_tokens": ("llm.token_count.completion",),
        "cost": ("llm.cost.total",),
        "agent": ("agent.name",),
    },
)
