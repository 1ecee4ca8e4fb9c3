import json
from random import Random

import pytest
from msgspec.structs import replace

from evalproc.assemble.ancestry import Inheritance
from evalproc.assemble.empty_twins import drop_empty_twins
from evalproc.assemble.run_parts import for_run
from evalproc.assemble.runs import runs_of
from evalproc.model import Call, Node, Skip, tool_steps
from evalproc.read.dialects import SPAN_MARKS
from evalproc.read.otlp.files import read_file
from evalproc.read.reader import Reader
from tests.support.captures import CAPTURES, RUN_CAPTURES, capture, case, in_batches, one_by_one

each_capture = pytest.mark.parametrize("capture", RUN_CAPTURES, ids=lambda capture: capture.name)
READER = Reader(steps=True)


def parts_in(requests, slim=for_run):
    parts = []
    for request in requests:
        reading = (
            drop_empty_twins(READER.spans(request)) if hasattr(request, "resource_spans") else READER.logs(request)
        )
        assert Skip.UNREADABLE not in reading.skipped
        parts += slim(reading.parts)
    return parts


def runs_in(parts):
    traces = {}
    for part in parts:
        traces.setdefault(getattr(part, "origin", part).trace_id, []).append(part)
    return sorted((run for own in traces.values() for run in runs_of(own)), key=lambda run: run.origin.start_ns)


def comparable(runs):
    return [replace(run, attributes={"app.tenant": run.attributes.get("app.tenant")}) for run in runs]


def assert_story_is_told(run, expected):
    assert (run.content.prompt, run.content.answer, run.content.error) == (expected["request"], expected["answer"], "")
    steps = tool_steps(run.content.messages)
    assert [(step.name, json.loads(step.arguments), step.failed) for step in steps] == [
        (tool["name"], tool["arguments"], tool["error"]) for tool in expected["tools"]
    ]
    for step, tool in zip(steps, expected["tools"], strict=True):
        was_redacted = tool["result"] is None and tool["error"]
        assert was_redacted or step.result == (tool["result"] or "")


@each_capture
def test_every_run_comes_out_as_expected(capture):
    runs = runs_in(parts_in(capture.traces + capture.logs))
    assert len(runs) == len(capture.runs)
    for run, expected in zip(runs, capture.runs, strict=True):
        assert_story_is_told(run, expected)
        assert not run.incomplete
        assert run.origin.trace_id.hex() == expected.get("agent_trace_id", expected["trace_id"])
        if "made one up" not in (expected["note"] or ""):
            assert (run.origin.session or None) == expected["session"]
        if "agent_trace_id" not in expected:
            assert run.origin.span_id.hex() == expected["root_span_id"]
            assert {"app.tenant": run.attributes.get("app.tenant"), "enduser.id": run.user} == expected[
                "root_attributes"
            ]


@each_capture
def test_any_order_batching_and_resend_gives_the_same_runs(capture):
    whole = comparable(runs_in(parts_in(capture.traces + capture.logs, slim=list)))
    pieces = list(one_by_one(capture))
    for seed in range(5):
        chance = Random(seed)
        sent = pieces + chance.sample(pieces, len(pieces) // 2)
        chance.shuffle(sent)
        assert comparable(runs_in(parts_in(in_batches(sent, chance)))) == whole


@each_capture
def test_runs_survive_the_loss_of_the_spans_between(capture):
    parts = parts_in(capture.traces + capture.logs)
    left = [it for it in parts if not isinstance(it, Node) or it.kind != "other" or it.origin.entry]
    for run, expected in zip(runs_in(left), capture.runs, strict=True):
        assert_story_is_told(run, expected)
        assert not run.incomplete


@each_capture
def test_without_roots_and_unmarked_spans_a_run_is_whole_but_for_its_mark(capture):
    parts = parts_in(capture.traces + capture.logs)
    left = [
        it for it in parts if not isinstance(it, Node) or (SPAN_MARKS & it.attributes.keys() and not it.origin.entry)
    ]
    for run, expected in zip(runs_in(left), capture.runs, strict=True):
        assert_story_is_told(run, expected)
        assert run.incomplete


@pytest.mark.parametrize("capture", [it for it in RUN_CAPTURES if "handoff" in it.name], ids=lambda it: it.name)
def test_the_steps_after_a_delegation_are_the_sub_agents(capture):
    [run] = runs_in(parts_in(capture.traces + capture.logs))
    takers = [step.agent for step in tool_steps(run.content.messages)]
    assert takers[:3] == ["", "", ""]
    assert takers[3].endswith(("_agent", "_clerk", "_coworker"))


@pytest.mark.parametrize(
    "name",
    [
        *("pydantic-ai-2.85.0-handoff", "google-adk-2.17.1-run", "openlit-langgraph-1.45.0-run"),
        *("langfuse-langgraph-5.4.0-run", "haystack-3.4.1-run", "genkit-1.42.0-conversation"),
        *("openinference-openai-agents-2.6.0-run", "vercel-ai-7.0.185-handoff"),
    ],
)
def test_steps_are_rebuilt_from_messages_when_tools_have_no_spans(name):
    parts = [it for it in parts_in(capture(name).traces) if not isinstance(it, Node) or it.origin.entry]
    for run, expected in zip(runs_in(parts), capture(name).runs, strict=True):
        assert_story_is_told(run, expected)


@pytest.mark.parametrize("capture", [it for it in CAPTURES if it.name.endswith("agent-tools")], ids=lambda it: it.name)
def test_older_releases_give_their_runs_too(capture):
    [run] = runs_in(parts_in(capture.traces + capture.logs))
    assert (run.content.prompt, run.content.answer) == (capture.judged[0]["prompt"], capture.judged[0]["answer"])
    steps = tool_steps(run.content.messages)
    assert [step.name for step in steps] == [name for call in capture.calls for name in call["tool_calls"]]
    assert all(step.result for step in steps)


def test_a_run_that_looped_to_its_limit_has_an_error_and_no_answer():
    [run] = runs_in(parts_in(read_file(case("agent-loop"))))
    assert (run.content.answer, run.status) == ("", "error")
    assert "request_limit" in run.content.error
    assert [step.name for step in tool_steps(run.content.messages)] == ["find_order"] * 8


def test_a_run_knows_that_its_search_found_nothing():
    [run] = runs_in(parts_in(read_file(case("empty-retrieval"))))
    assert (run.searched, run.retrieved) == (True, ())


def test_a_tool_that_returned_an_error_failed():
    [run] = runs_in(parts_in(read_file(case("success-after-tool-error"))))
    assert [step.failed for step in tool_steps(run.content.messages)] == [False, False, True, False]
    assert run.content.answer


@pytest.mark.parametrize(("name", "tokens"), [("run", (1391, 64)), ("handoff", (1741 + 328, 53 + 29))])
def test_a_mastra_run_has_the_tokens_of_its_loops(name, tokens):
    captured = capture(f"mastra-1.85.0-{name}")
    for requests in (captured.traces, one_by_one(captured)):
        [run] = runs_in(parts_in(requests))
        assert (run.input_tokens, run.output_tokens) == tokens
    calls = [part for part in parts_in(captured.traces) if isinstance(part, Call)]
    assert sum(call.input_tokens or 0 for call in calls if call.content.answer) == tokens[0]


def test_a_made_up_session_gives_way_to_that_of_the_main_agent_and_of_the_application():
    parts = [it for it in parts_in(capture("pydantic-ai-2.85.0-handoff").traces) if isinstance(it, Call | Node)]

    def sessions(on_root):
        spans = [replace(it, origin=replace(it.origin, session=on_root)) if it.origin.entry else it for it in parts]
        calls = [part for part in Inheritance(["session"], []).within_request(spans) if isinstance(part, Call)]
        return {call.origin.session for call in calls}

    assert sessions("") == {"01a2d574-f64d-760a-9b48-83d561da74d9"}
    assert sessions("chat-1") == {"chat-1"}
