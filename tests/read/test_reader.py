import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalproc.assemble.empty_twins import drop_empty_twins
from evalproc.assemble.join import needs_logs
from evalproc.assemble.run_parts import for_run
from evalproc.assemble.runs import runs_of
from evalproc.config.reading import SpanMapping
from evalproc.model import Call, Message, Skip, ToolCall
from evalproc.read.advice import advice
from evalproc.read.dialects import DIALECTS, LOG_EVENT_NAMES, SPAN_MARKS
from evalproc.read.reader import Reader
from tests.read.building import TRACE, chat, logs, read_call, record, said, span, traces
from tests.support.captures import CAPTURES, RUN_CAPTURES, capture

OUTPUT = "gen_ai.output.messages"


def test_every_span_is_a_call_or_a_counted_skip():
    deep = '[{"role":"user","content":' + '{"role":"user","content":' * 700 + '"Hi"' + "}" * 701 + "]"
    request = traces(
        span(chat()),
        span({"http.route": "/"}),
        span({"gen_ai.operation.name": "invoke_agent", OUTPUT: chat()[OUTPUT]}),
        span(chat(), trace_id=b"short"),
        span(chat(), span_id=bytes(8)),
        span(chat(more={"gen_ai.input.messages": deep})),
    )
    reading = drop_empty_twins(Reader().spans(request))
    assert reading.spans == 6 == len(reading.parts) + sum(reading.skipped.values())
    assert reading.skipped[Skip.NOT_A_CALL] == 2
    assert reading.skipped[Skip.UNREADABLE] == 3
    assert reading.parts[0].content.answer == "Until five."


def test_a_trace_that_no_rule_samples_is_not_read():
    asked = []

    def wanted(resource):
        asked.append(resource)
        return lambda trace_id: trace_id != TRACE

    request = traces(span(chat()), span({"url.path": "/"}), span(chat(), trace_id=b"k" * 16))
    reading = Reader().spans(request, wanted)
    assert [call.origin.trace_id for call in reading.parts] == [b"k" * 16]
    assert reading.skipped == {Skip.SAMPLED_OUT: 1, Skip.NOT_A_CALL: 1}
    assert asked == [{"service.name": "shop"}]
    assert Reader().logs(logs(record("gen_ai.user.message", {"content": "Hi"})), wanted).parts == []


def test_attributes_are_plain_values():
    extra = {"app.tier": "gold", "app.size": 0, "app.tags": ["a", 1.5], "app.on": False, "app.empty": ""}
    attributes = read_call(chat(more=extra)).attributes
    assert {key: attributes[key] for key in extra} == extra
    assert attributes.get("app.absent") is None


def test_scores_and_ordinary_logs_are_ignored():
    messages = {OUTPUT: [said("assistant", "Fine.")]}
    request = logs(
        record("gen_ai.evaluation.result", attributes=messages),
        record("", attributes={"event.name": "gen_ai.evaluation.result", **messages}),
        record("", "the server started"),
        record("", {"content": "Hi"}, {"event.name": "gen_ai.user.message"}),
    )
    reading = Reader().logs(request)
    assert reading.records == 4
    assert [part.content.prompt for part in reading.parts] == ["Hi"]


@pytest.mark.parametrize("missing", ["", " \n", "__REDACTED__", "[Scrubbed due to 'password']"])
def test_a_stand_in_is_no_answer(missing):
    assert read_call(chat(answer=missing)).unfit is Skip.NO_CONTENT
    assert read_call(chat(more={OUTPUT: missing})).unfit is Skip.NO_CONTENT


@pytest.mark.parametrize(
    "answer",
    [
        "None",
        "null",
        "0",
        "[1] See the notes",
        '{"role": "pilot", "content": "14:05"}',
        '{"a": 1} and so on',
        "[1, 2]",
        '{"candidates": [{"name": "Ann"}]}',
    ],
)
def test_an_answer_that_looks_like_something_else_is_kept(answer):
    langfuse = {"langfuse.observation.type": "generation", "langfuse.observation.output": answer}
    for attributes in (chat(answer=answer), langfuse):
        content = read_call(attributes).content
        assert (content.answer, content.truncated) == (answer, False)


def test_messages_are_the_same_as_json_and_as_structured_values():
    messages = [said("system", "Be brief."), {"role": "user", "content": " "}, said("user", "Open?")]
    as_json = chat(more={"gen_ai.input.messages": json.dumps(messages)})
    structured = chat(more={"gen_ai.input.messages": messages, OUTPUT: [said("assistant", "Until five.")]})
    assert read_call(as_json).content == read_call(structured).content


def test_inline_files_are_not_kept_as_text():
    blob = "QUJD" * 500
    result = {"type": "tool_call_response", "response": {"screenshot": blob}}
    messages = [
        {"role": "user", "parts": [{"type": "text", "content": f"See data:image/png;base64,{blob} please"}]},
        {"role": "user", "parts": [{"type": "blob", "content": blob}, result]},
    ]
    assert read_call(chat(more={"gen_ai.input.messages": json.dumps(messages)})).content.messages == (
        Message("user", "See [file] please"),
        Message("tool", '{"screenshot":"[file]"}'),
    )


def test_a_tool_that_the_provider_ran_is_evidence_and_no_tool_call():
    parts = [
        {"type": "tool_call", "name": "search", "arguments": {}},
        {"type": "tool_call_response", "response": "Open until 17:00"},
        {"type": "text", "content": "Until five."},
        {"type": "tool_call", "name": "book", "arguments": {"at": 4}},
    ]
    content = read_call(chat(more={OUTPUT: [{"role": "assistant", "parts": parts}]})).content
    assert content.tool_calls == (ToolCall("book", '{"at":4}'),)
    assert content.messages[-1] == Message("tool", "Open until 17:00")


@pytest.mark.parametrize(
    ("written", "read"),
    [(r"half \ud83d", "half \ufffd"), (r"\\ud83d \ud83d\ude00 \udc00", "\\ud83d \U0001f600 \ufffd")],
)
def test_lone_surrogates_are_replaced(written, read):
    assert read_call(chat(more={OUTPUT: chat(answer="X")[OUTPUT].replace("X", written)})).content.answer == read


def test_odd_numbers_and_indices_do_no_harm():
    call = read_call(
        {
            "llm.request.type": "chat",
            f"gen_ai.prompt.{10**30}.content": "last",
            "gen_ai.prompt.9.content": "first",
            f"gen_ai.prompt.{'9' * 5000}.content": "absurd",
            "gen_ai.completion.0.content": "[" * 10_000,
            "gen_ai.usage.input_tokens": 1e30,
            "gen_ai.usage.output_tokens": "12",
            "gen_ai.request.temperature": float("nan"),
        }
    )
    assert [message.text for message in call.content.messages] == ["first", "last"]
    assert (call.input_tokens, call.output_tokens, call.temperature) == (None, 12, None)


@pytest.mark.parametrize("context", [["Open 9-17.", "Shut Sundays."], '[{"text": "Open 9-17."}, "Shut Sundays."]'])
def test_a_mapping_reads_in_house_spans(context):
    mapping = SpanMapping(prompt="attributes.q", answer="a", context="docs", system_prompt="rules", model="m")
    attributes = {"q": "Open?", "a": "Until five.", "docs": context, "rules": "Be brief.", "m": "house-1"}
    call = read_call(attributes, Reader([mapping]))
    assert (call.origin.model, call.content.answer, call.unfit) == ("house-1", "Until five.", None)
    assert call.retrieved == ("Open 9-17.", "Shut Sundays.")
    assert [message.role for message in call.content.messages] == ["system", "user", "tool", "tool"]
    assert Reader().spans(traces(span(attributes))).parts == []


@pytest.mark.parametrize("name", ["openinference-anthropic-3.1.0-tools", "logfire-6.3.0-anthropic-thinking-stream"])
def test_an_empty_twin_in_the_same_batch_is_a_duplicate_at_once(name):
    request, *rest = capture(name).traces
    for more in rest:
        request.MergeFrom(more)
    reading = drop_empty_twins(Reader().spans(request))
    assert reading.skipped == {Skip.DUPLICATE: 2}
    assert not any(needs_logs(call) or call.unfit is Skip.NO_CONTENT for call in reading.parts)


def test_with_content_capture_off_one_twin_is_left_to_say_so():
    bare = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "claude", "gen_ai.response.id": "msg_1"}
    request = traces(span(bare), scope="opentelemetry.instrumentation.anthropic")
    request.MergeFrom(traces(span(bare, trace_id=b"o" * 16), scope="com.anthropic.sdk.python"))
    [call] = drop_empty_twins(Reader().spans(request)).parts
    assert call.unfit is Skip.NO_CONTENT
    assert "TRACELOOP_TRACE_CONTENT" in advice(call.unfit, call.origin.scope)


def test_a_bare_call_beside_another_librarys_call_is_no_twin():
    request = traces(span(chat()), scope="one")
    request.MergeFrom(traces(span({"gen_ai.operation.name": "chat"}, span_id=b"o" * 8), scope="other"))
    assert len(Reader().spans(request).parts) == 2


def test_every_skip_has_its_own_advice():
    assert len({advice(reason) for reason in Skip}) == len(Skip)
    assert "logs" in advice(Skip.NO_CONTENT, "opentelemetry.instrumentation.openai_v2")


def captured_keys():
    requests = (request for capture in CAPTURES + RUN_CAPTURES for request in capture.traces)
    scopes = (scope for request in requests for resource in request.resource_spans for scope in resource.scope_spans)
    return {pair.key for scope in scopes for span in scope.spans for pair in span.attributes}


WORDS = [
    *("role", "parts", "content", "type", "text", "tool_call", "tool_calls", "function", "name", "arguments"),
    *(
        "messages",
        "choices",
        "message",
        "output",
        "input",
        "kwargs",
        "args",
        "id",
        "user",
        "assistant",
        "tool",
    ),
    *("response", "documents", "generations", "body", "modelId", "usage", "model", "data", "lc"),
]
words = st.sampled_from(WORDS)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.text(max_size=8) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
    max_leaves=10,
)
written = values | st.tuples(values.map(json.dumps), st.integers(1, 120)).map(lambda cut: cut[0][: cut[1]])
CONTENT_WORDS = (
    "messages",
    "prompt",
    "completion",
    "nput",
    "utput",
    "documents",
    "_data",
    "events",
    "tool",
    "system",
)
KEYS = sorted(
    {key for key in captured_keys() if any(word in key for word in CONTENT_WORDS)}
    | {key for dialect in DIALECTS for keys in dialect.facts.values() for key in keys}
    | SPAN_MARKS
)
KINDS = [
    {"gen_ai.operation.name": "chat"},
    {"gen_ai.operation.name": "retrieval"},
    {"openinference.span.kind": "LLM"},
    {"langfuse.observation.type": "generation"},
    {"langsmith.span.kind": "llm"},
    {"mlflow.spanType": '"LLM"'},
    {"ai.operationId": "ai.x.doStream"},
    {"llm.request.type": "chat", "litellm.call_id": "1"},
    {"genkit:metadata:subtype": "model"},
    {"haystack.component.type": "OpenAIGenerator"},
    {"mastra.span.type": "model_step"},
    {"gen_ai.operation.name": "execute_tool"},
    {"openinference.span.kind": "AGENT"},
    {"langsmith.span.kind": "tool"},
    {"langfuse.observation.type": "tool"},
]
SCOPES = ["app", "openlit", "org.springframework.boot", "pipecat", "openinference.instrumentation.haystack"]


@settings(max_examples=60)
@given(st.lists(written, min_size=1, max_size=4), st.randoms(use_true_random=True))
def test_arbitrary_values_are_read_without_an_error(found, chance):
    spans = [
        span({key: chance.choice(found) for key in chance.sample(KEYS, 60)} | kind, span_id=b"%8d" % number)
        for number, kind in enumerate(KINDS)
    ]
    reading = Reader(steps=True).spans(traces(*spans, scope=chance.choice(SCOPES)))
    calls = [part for part in reading.parts if isinstance(part, Call)]
    assert Skip.UNREADABLE not in reading.skipped
    assert len(calls) + sum(reading.skipped.values()) == len(KINDS)
    records = [record(name, body, {OUTPUT: body}) for name in sorted(LOG_EVENT_NAMES) for body in found]
    parts = reading.parts + Reader().logs(logs(*records)).parts
    for part in parts + runs_of(for_run(parts)):
        # Decoding checks each field's type, and encoding that text is UTF-8 and numbers fit.
        msgspec.msgpack.decode(msgspec.msgpack.encode(part, enc_hook=dict), type=type(part))
