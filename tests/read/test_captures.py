import json

import pytest

from evalproc.model import Call, Skip
from evalproc.offline.spans import Totals
from evalproc.read.dialects import LOG_EVENT_NAMES, LOG_SCOPE, SPAN_MARKS
from evalproc.read.otlp.attributes import Attributes
from evalproc.read.reader import Reader
from tests.support.captures import CAPTURES, RUN_CAPTURES, capture, one_by_one, span_ids
from tests.support.planning import read_calls

each_capture = pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture.name)
every_capture = pytest.mark.parametrize("capture", CAPTURES + RUN_CAPTURES, ids=lambda capture: capture.name)


def as_read(call):
    content = call.content
    return {
        "trace_id": call.origin.trace_id.hex(),
        "span_id": call.origin.span_id.hex(),
        "model": call.origin.model,
        "system": content.system_prompt or None,
        "prompt": content.prompt or None,
        "answer": content.answer or None,
        "tool_calls": [tool_call.name for tool_call in content.tool_calls],
        "retrieved": list(call.retrieved),
        "why_not": call.unfit,
        "truncated": content.truncated,
    }


def as_expected(call):
    keys = [
        "trace_id",
        "span_id",
        "model",
        "system",
        "prompt",
        "answer",
        "tool_calls",
        "retrieved",
        "why_not",
    ]
    return {key: call[key] for key in keys} | {"truncated": call.get("truncated", False)}


@every_capture
@pytest.mark.parametrize("step", [1, -1], ids=["traces first", "logs first"])
def test_every_call_comes_out_as_expected(capture, step):
    totals = Totals()
    calls = list(read_calls(capture.files[::step], totals))
    assert [as_read(call) for call in calls] == [as_expected(call) for call in capture.calls]
    assert totals.spans == len(calls) + sum(totals.skipped.values())


@every_capture
def test_a_filter_on_the_marks_keeps_every_piece(capture):
    reader = Reader()
    for piece in one_by_one(capture):
        if hasattr(piece, "resource_spans"):
            scope = piece.resource_spans[0].scope_spans[0]
            passes = scope.scope.name.startswith("openlit") or any(
                it.key in SPAN_MARKS for it in scope.spans[0].attributes
            )
            assert passes or not reader.spans(piece).parts
        else:
            scope = piece.resource_logs[0].scope_logs[0]
            name = scope.log_records[0].event_name or Attributes(scope.log_records[0].attributes).get("event.name")
            assert name in LOG_EVENT_NAMES or scope.scope.name.startswith(LOG_SCOPE) or not reader.logs(piece).parts


@each_capture
def test_a_length_limit_leaves_only_a_start_of_the_text(capture):
    """Wherever the cut falls, no piece of JSON or of another turn is taken for the answer."""
    answers = {span_id: call["answer"] or "" for call in capture.calls for span_id in span_ids(call)}
    for limit in range(100, 700, 9):
        for request in capture.traces:
            for span in (it for r in request.resource_spans for scope in r.scope_spans for it in scope.spans):
                for pair in (*span.attributes, *(it for event in span.events for it in event.attributes)):
                    if len(pair.value.string_value) > limit:
                        pair.value.string_value = pair.value.string_value[:limit]
            reading = Reader().spans(request)
            assert Skip.UNREADABLE not in reading.skipped
            for call in reading.parts:
                if isinstance(call, Call) and call.content.answer:
                    whole = answers[call.origin.span_id.hex()]
                    assert whole.startswith(call.content.answer), limit
                    unmistakable = call.content.answer != whole and not call.content.answer.endswith(".")
                    assert call.content.truncated or not unmistakable, limit


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        (
            "langfuse-5.4.0-openai-rag",
            {"input_tokens": 53, "output_tokens": 18, "temperature": 1, "user": "u-62"},
        ),
        ("langsmith-0.18.5-langchain-rag", {"provider": "openai", "session": "s-77", "user": "u-3"}),
        ("litellm-1.115.1-chat", {"cost": 1.5149999999999999e-05, "user": "u-915", "operation": "chat"}),
        ("mlflow-3.19.0-openai-rag", {"output_tokens": 17, "response_id": "chatcmpl-e0d45578495b4280aa0f"}),
        ("openinference-openai-0.1.81-multiturn-non-english", {"session": "s-9042", "input_tokens": 56}),
        ("openinference-openai-0.1.81-tools", {"response_id": "chatcmpl-65cb4b0c42624d019132"}),
        ("openlit-1.45.0-chat", {"service": "shop-help", "environment": "default", "user": "u-5521"}),
        ("openllmetry-langchain-0.62.4-rag", {"session": "s-311", "user": "u-40"}),
        ("openllmetry-openai-0.40.14-content-off", {"provider": "openai", "input_tokens": 30}),
        ("pydantic-ai-2.85.0-agent-tools", {"agent": "assistant", "span_kind": "client"}),
        ("logfire-6.3.0-openai-chat", {"cost": 0.00024}),
        ("vercel-ai-5.0.299-object", {"provider": "openai", "agent": "review-tagger", "output_tokens": 19}),
    ],
)
def test_the_fields_for_rules_are_filled(name, facts):
    *_, call = read_calls(capture(name).files)
    assert {key: getattr(call if hasattr(call, key) else call.origin, key) for key in facts} == facts


@pytest.mark.parametrize("name", [it.name for it in CAPTURES if it.name.endswith("-tools") and len(it.calls) == 2])
def test_a_tool_loop_keeps_its_arguments_and_its_result(name):
    asks, answers = read_calls(capture(name).files)
    assert isinstance(json.loads(asks.content.tool_calls[0].arguments), dict)
    assert answers.content.messages[-1].role == "tool"
    assert not asks.content.tool_definitions or json.loads(asks.content.tool_definitions)
