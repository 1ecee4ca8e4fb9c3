"""Each tool's export, in the shape that its own writer gives it."""

import csv
import io
import json

import pytest

from evalproc.model import Content, Message, tool_steps
from evalproc.read.rows import read_rows
from evalproc.support.errors import InputError

Q, A, RIGHT, FREE = "How long do refunds take?", "Refunds take 30 days.", "Refunds take 14 days.", "Shipping's free."
USER, ASSISTANT = {"role": "user", "content": Q}, {"role": "assistant", "content": A}
COMPLETION = {"id": "c", "object": "chat.completion", "choices": [{"message": ASSISTANT, "finish_reason": "stop"}]}
PROMPTFOO = {"id": "new", "prompt": {"raw": Q}, "vars": {"context": RIGHT}, "response": {"output": A}, "success": False}
GOLDEN = {"input": Q, "actual_output": A, "expected_output": RIGHT, "context": None, "name": None}


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def table(*rows, cell=lambda value: value):
    """Objects are written as Python prints them, as pandas and the csv module do."""
    text = io.StringIO()
    csv.writer(text).writerows([rows[0], *([cell(value) for value in row.values()] for row in rows)])
    return text.getvalue()


def read(tmp_path, text, /, **columns):
    (tmp_path / "rows").write_text(text)
    return list(read_rows(tmp_path / "rows", columns))


EXPORTS = {
    "deepeval-csv": (table(GOLDEN | {"retrieval_context": f"{RIGHT}|{FREE}"}), [RIGHT, FREE], RIGHT),
    "deepeval-jsonl": (lines(GOLDEN | {"retrieval_context": f"{RIGHT}|{FREE}"}), [RIGHT, FREE], RIGHT),
    "deepeval-json": (
        json.dumps(
            [GOLDEN | {"retrieval_context": ["a|b", f"deepeval_source=x.md,deepeval_context={FREE}"]}], indent=4
        ),
        ["a|b", FREE],
        RIGHT,
    ),
    "deepeval-test-run": (
        json.dumps({"testCases": [{"input": Q, "actualOutput": A, "retrievalContext": [RIGHT]}]}),
        [RIGHT],
        "",
    ),
    "ragas-csv": (
        table({"user_input": Q, "retrieved_contexts": [FREE, RIGHT], "response": A, "reference": RIGHT}),
        [FREE, RIGHT],
        RIGHT,
    ),
    "ragas-numpy": (
        table({"question": Q, "answer": A, "contexts": f"[{RIGHT!r}\n {FREE!r}]", "ground_truths": [RIGHT]}),
        [RIGHT, FREE],
        RIGHT,
    ),
    "promptfoo-json": (
        json.dumps({"results": {"version": 3, "results": [PROMPTFOO]}, "config": {}}, indent=1),
        [RIGHT],
        "",
    ),
    "promptfoo-chat": (lines(PROMPTFOO | {"prompt": {"raw": json.dumps([USER])}}), [RIGHT], ""),
    "promptfoo-csv": (table({"query": Q, "context": RIGHT, "[openai:gpt] {{query}}": f"[FAIL] {A}"}), [RIGHT], ""),
    "langfuse-csv": (table({"id": "t", "input": [USER], "output": ASSISTANT}, cell=json.dumps), [], ""),
    "langfuse-quoted": (table({"id": "t", "input": json.dumps([USER]), "output": A}, cell=json.dumps), [], ""),
    "langfuse-decorator": (lines({"input": {"args": [], "kwargs": {"question": Q}}, "output": {"answer": A}}), [], ""),
    "langfuse-observations": (
        lines(
            {"type": "SPAN", "traceId": "t", "input": "x", "output": {"hits": 2}},
            {"type": "GENERATION", "traceId": "t", "input": {"messages": [USER]}, "output": COMPLETION},
        ),
        [],
        "",
    ),
    "phoenix-dataset": (
        table({"example_id": "e", "input_question": Q, "input_context": RIGHT, "output_answer": A, "metadata_a": 1}),
        [RIGHT],
        "",
    ),
    "phoenix-of-spans": (table({"example_id": "e", "input_messages": [USER], "output_messages": [ASSISTANT]}), [], ""),
    "phoenix-experiment": (
        json.dumps([{"example_id": "e", "input": {"question": Q}, "reference_output": {"answer": RIGHT}, "output": A}]),
        [],
        RIGHT,
    ),
    "phoenix-spans": (
        table(
            {"span_kind": "TOOL", "attributes.llm.input_messages": "", "attributes.llm.output_messages": ""},
            {
                "span_kind": "LLM",
                "in": [{"message.role": "user", "message.content": Q}],
                "out": [{"message": ASSISTANT}],
            },
        ),
        [],
        "",
    ),
    "mlflow-dataset": (
        table({"inputs": {"question": Q}, "outputs": {"response": A}, "expectations": {"expected_response": RIGHT}}),
        [],
        RIGHT,
    ),
    "mlflow-traces": (table({"trace_id": "tr-1", "request": {"messages": [USER]}, "response": COMPLETION}), [], ""),
    "mlflow-agent": (
        lines({"request": Q, "response": A, "retrieved_context": [{"content": RIGHT, "doc_uri": "x"}]}),
        [RIGHT],
        "",
    ),
    "mlflow-table": (json.dumps({"columns": ["inputs", "outputs", "targets"], "data": [[Q, A, RIGHT]]}), [], RIGHT),
    "openai-chat": (lines({"messages": [USER, ASSISTANT]}), [], ""),
    "a-response-in-a-cell": (table({"prompt": Q, "response": COMPLETION}), [], ""),
    "an-agents-state": (lines({"input": Q, "output": {"messages": [USER, {"type": "ai", "content": A}]}}), [], ""),
    "thoughts": (lines({"prompt": Q, "text": f"<think>14? No.</think>\n{A}"}), [], ""),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_prompt_answer_contexts_and_reference(tmp_path, name):
    text, contexts, expected = EXPORTS[name]
    (row,) = read(tmp_path, text)
    assert [(message.role, message.text) for message in row.content.messages] == [("user", Q)]
    assert (row.content.answer, [each.text for each in row.contexts], row.expected) == (A, contexts, expected)


CALL = {"id": "1", "type": "function", "function": {"name": "policy", "arguments": '{"of":"refunds"}'}}
RAGAS_TURNS = [
    {"content": Q, "type": "human"},
    {"content": "", "type": "ai", "tool_calls": [{"name": "policy", "args": {"of": "refunds"}}]},
    {"content": RIGHT, "type": "tool"},
    {"content": A, "type": "ai"},
]
CALLED = [{"name": "policy", "inputParameters": {"of": "refunds"}, "output": RIGHT}]
CHATS = {
    "openai": lines(
        {
            "messages": [
                USER,
                {"role": "assistant", "content": None, "tool_calls": [CALL]},
                {"role": "tool", "tool_call_id": "1", "content": RIGHT},
                ASSISTANT,
            ],
            "tools": [{"type": "function", "function": {"name": "policy"}}],
        }
    ),
    "ragas-jsonl": lines({"user_input": RAGAS_TURNS}),
    "ragas-csv": table({"user_input": [*RAGAS_TURNS, {"content": "Thanks.", "type": "human"}], "reference": RIGHT}),
    "deepeval": lines(GOLDEN | {"tools_called": CALLED}),
    "deepeval-turns": table({"scenario": "s", "turns": json.dumps([USER, ASSISTANT | {"tools_called": CALLED}])}),
}


@pytest.mark.parametrize("name", CHATS)
def test_a_chat_keeps_its_tool_calls(tmp_path, name):
    (row,) = read(tmp_path, CHATS[name])
    steps = [(step.name, step.arguments, step.result) for step in tool_steps(row.content.messages)]
    assert (row.content.prompt, row.content.answer, row.is_chat) == (Q, A, True)
    assert steps == [("policy", '{"of":"refunds"}', RIGHT)]


def test_promptfoo_gives_a_row_for_each_provider_and_no_error_as_an_answer(tmp_path):
    rows = read(tmp_path, f"question,[a] p,Status,[b] p,Status\n{Q},{A},PASS,API error: 429,ERROR\n")
    assert [row.content.answer for row in rows] == [A, ""]
    rows = read(tmp_path, lines(PROMPTFOO, {"vars": {}, "prompt": {"raw": Q}, "error": "429", "success": False}))
    assert [(row.own_id, row.content.answer) for row in rows] == [(None, A), (None, "")]


def test_column_reaches_into_any_row(tmp_path):
    odd = {"Case No.": 7, "ask": Q, "got": {"alts": [{"said": A}], "docs": [RIGHT]}, "text": "not this"}
    paths = {"text": "got.alts[0].said", "prompt": "ask", "contexts": "got.docs", "id": "Case No."}
    for text in (lines(odd), table(odd, cell=lambda value: json.dumps(value) if isinstance(value, dict) else value)):
        (row,) = read(tmp_path, text, **paths)
        assert (str(row.id), row.content.prompt, row.content.answer, row.contexts[0].text) == ("7", Q, A, RIGHT)
    (row,) = read(tmp_path, lines({"history": [USER], "text": A}), messages="history")
    assert (row.content.prompt, row.content.answer) == (Q, A)
    with pytest.raises(InputError, match=r"no row has anything at --column text=got\.sad"):
        read(tmp_path, lines(odd), text="got.sad")


@pytest.mark.parametrize(
    "text",
    [
        lines({"response": {"city": "Bern", "ms": 3}}),
        lines(PROMPTFOO | {"response": {"output": {"city": "Bern"}}}),
        table({"input": Q, "output": {"city": "Bern"}}),
        table({"input": Q, "output": "{'messages': <app.Reply object at 0x7f>}"}),
    ],
)
def test_an_object_is_never_taken_for_the_answer(tmp_path, text):
    with pytest.raises(InputError, match="--column text=PATH"):
        read(tmp_path, text)


def test_an_answer_in_json_is_judged_as_such_when_it_is_text_or_is_named(tmp_path):
    said = '{"role":"admin","content":"Bern"}'
    assert read(tmp_path, lines({"text": said}))[0].content.answer == said
    assert read(tmp_path, lines({"output": json.loads(said)}), json="output")[0].content.answer == said


def test_an_earlier_answer_does_not_stand_in_for_an_empty_one(tmp_path):
    (row,) = read(tmp_path, lines({"messages": [USER, ASSISTANT, USER], "text": ""}))
    assert (row.content.answer, len(row.content.messages)) == ("", 3)


@pytest.mark.parametrize("answer", ["text", "response", "output"])
def test_columns_of_the_authors_own_change_nothing(tmp_path, answer):
    own = {"messages": 3, "target": "run", "type": "TOOL", "error": "typo"}
    (row,) = read(tmp_path, table({"prompt": Q, answer: A} | own))
    assert (row.content, row.target, row.is_chat) == (Content((Message("user", Q),), A), None, False)


def test_a_prompt_that_is_written_in_json_stays_whole(tmp_path):
    prompt = '{"question": "Why?", "tone": "dry"}'
    for more in ({}, {"messages": [{"role": "user", "content": prompt}]}):
        (row,) = read(tmp_path, lines({"prompt": prompt, "text": A} | more))
        assert row.content.messages == (Message("user", prompt),)
