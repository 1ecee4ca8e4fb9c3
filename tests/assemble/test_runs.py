from random import Random

import msgspec
import pytest

from evalproc.assemble.rounds import with_single_steps
from evalproc.assemble.run_parts import for_run
from evalproc.assemble.runs import runs_of
from evalproc.model import Call, Content, Message, ToolCall, ToolStep, tool_steps
from evalproc.read.reader import Reader
from tests.read.building import logs, record, said, traces
from tests.support.agent_traces import ROOT, asks, long_run, model_call, other_span, root_span, told, tool_span

REQUEST = [said("user", "Is the 9:15 on time?")]
LOOK_UP = ("look_up", {"train": "9:15"}, "id1")
FAILED = {"status": {"code": 2, "message": "out of turns"}}


def runs(*spans, others=()):
    reader = Reader(steps=True)
    return runs_of(for_run([part for request in (traces(*spans), *others) for part in reader.spans(request).parts]))


def run_of(*spans, others=()):
    [run] = runs(*spans, others=others)
    return run


def outcomes(run):
    return [(step.name, step.result, step.failed) for step in tool_steps(run.content.messages)]


def agent_span(name, start, end, **fields):
    return other_span(name, start, end, {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}, **fields)


def test_a_trace_without_a_model_call_is_no_run():
    embedding = other_span("embed", 1, 2, {"gen_ai.operation.name": "embeddings"})
    assert runs(root_span(), tool_span("t", 3, 4, "look_up"), embedding) == []


def test_a_run_has_its_roots_ids_and_its_calls_totals():
    run = run_of(*long_run(3))
    assert (run.origin.span_id, run.origin.model, run.input_tokens, run.output_tokens) == (ROOT, "gpt-4o", 400, 40)
    assert [message.role for message in run.content.messages] == ["system", "user", *["assistant", "tool"] * 3]


def test_a_call_alone_is_a_run_unless_its_loop_goes_on_in_another_trace():
    assert runs(model_call("c", 1, 2, REQUEST, asks(LOOK_UP), parent=b"")) == []
    run = run_of(model_call("c", 1, 2, [*REQUEST, asks(LOOK_UP), told("On time", "id1")], "Yes.", parent=b""))
    assert (outcomes(run), run.content.answer, run.incomplete) == ([("look_up", "On time", False)], "Yes.", False)


def test_a_call_and_its_twin_alone_are_no_run_either():
    outer = model_call("outer", 1, 9, REQUEST, asks(LOOK_UP), parent=b"")
    assert runs(outer, model_call("inner", 2, 8, REQUEST, asks(LOOK_UP), parent=b"outer...")) == []


@pytest.mark.parametrize(("reason", "incomplete"), [("stop", True), ("length", False)])
def test_a_reply_that_was_not_recorded_makes_the_run_incomplete(reason, incomplete):
    call = model_call("c", 1, 2, REQUEST, "", more={"gen_ai.response.finish_reasons": [reason]})
    assert run_of(root_span(), call).incomplete is incomplete


def test_earlier_turns_give_their_words_but_not_their_tools():
    history = [*REQUEST, asks(LOOK_UP), told("On time", "id1"), said("assistant", "Yes."), said("user", "Book it.")]
    run = run_of(root_span(), model_call("c", 1, 2, history, "Which class?"))
    assert [message.text for message in run.content.messages] == ["Is the 9:15 on time?", "Yes.", "Book it."]


def test_results_that_come_back_in_another_order_find_their_calls():
    both = asks(("fare", {"to": "Cork"}, "a"), ("fare", {"to": "Sligo"}, "b"), ("log", {}, "c"))
    history = [*REQUEST, both, told("", "c"), told("31 EUR", "b"), told("19 EUR", "a")]
    run = run_of(root_span(), model_call("c1", 1, 2, REQUEST, both), model_call("c2", 5, 6, history, "Cork."))
    assert outcomes(run) == [("fare", "19 EUR", False), ("fare", "31 EUR", False), ("log", "", False)]


def test_spans_without_ids_find_their_calls_by_their_arguments():
    both = asks(("fare", {"to": "Cork", "n": 1}, "a"), ("fare", {"to": "Sligo", "n": 1}, "b"))
    run = run_of(
        root_span(),
        model_call("c1", 1, 2, REQUEST, both),
        tool_span("t1", 3, 5, "fare", {"n": 1, "to": "Sligo"}, "31 EUR"),
        tool_span("t2", 4, 5, "fare", {"n": 1, "to": "Cork"}, "19 EUR"),
    )
    assert [("Cork" in it.arguments, it.result) for it in tool_steps(run.content.messages)] == [
        (False, "31 EUR"),
        (True, "19 EUR"),
    ]


def test_a_server_that_repeats_one_id_loses_no_step():
    history, spans = REQUEST, [root_span()]
    for n in range(3):
        spans.append(model_call(f"c{n}", 10 * n + 1, 10 * n + 2, history, asks(LOOK_UP)))
        history = [*history, asks(LOOK_UP), told(f"try {n}", "id1")]
    run = run_of(*spans, model_call("last", 40, 41, history, "No."))
    assert [result for _, result, _ in outcomes(run)] == ["try 0", "try 1", "try 2"]


def test_what_two_libraries_record_counts_once():
    def recorded(prefix, inset, parents=(ROOT, ROOT)):
        return [
            model_call(f"{prefix}c", 10 + inset, 20 - inset, REQUEST, asks(LOOK_UP), parent=parents[0]),
            tool_span(f"{prefix}t", 30 + inset, 40 - inset, *LOOK_UP[:2], "On time", parent=parents[1]),
        ]

    for parents in ((ROOT, ROOT), (b"ac......", b"at......")):
        run = run_of(root_span(), *recorded("a", 0), others=[traces(*recorded("b", 1, parents), scope="client")])
        assert (outcomes(run), run.input_tokens) == ([("look_up", "On time", False)], 100)


@pytest.mark.parametrize("below_the_tool", [True, False])
def test_a_sub_agents_report_is_not_the_answer_of_a_run_that_stopped_there(below_the_tool):
    parent = b"t......." if below_the_tool else ROOT
    run = run_of(
        root_span(),
        model_call("c", 10, 20, REQUEST, asks(("helper", {"task": "Check it."}, "id1"))),
        tool_span("t", 30, 90, "helper", result="It is late.", id="id1"),
        model_call("sub", 40, 50, [said("user", "Check it.")], "It is late.", parent=parent),
    )
    assert (run.content.prompt, run.content.answer, run.content.error) == ("Is the 9:15 on time?", "", "")


def test_a_pipeline_is_asked_by_its_first_call_and_answers_by_its_last():
    run = run_of(
        root_span(end=50),
        model_call("route", 1, 2, REQUEST, asks(("choose", {"desk": "trains"}, "id1"))),
        model_call("write", 3, 4, [said("user", "Write a reply about the 9:15.")], "It is on time."),
        model_call("title", 60, 70, [said("user", "Give this chat a title.")], "Train times"),
    )
    assert (run.content.prompt, run.content.answer) == ("Is the 9:15 on time?", "It is on time.")


def test_an_agents_own_record_outranks_the_models_template_and_reply():
    own = {"openinference.span.kind": "AGENT", "input.value": "Late?", "output.value": "Checking. No."}
    call = model_call("c", 2, 3, [said("user", "Customer asks: Late? Be brief.")], "No.", parent=b"agent...")
    run = run_of(root_span(), other_span("agent", 1, 9, own), call)
    assert (run.content.prompt, run.content.answer) == ("Late?", "Checking. No.")


def test_a_handler_that_returns_a_status_did_not_answer_with_it():
    root = root_span(attributes={"langfuse.observation.type": "span", "langfuse.observation.output": "sent"})
    assert run_of(root, model_call("c", 2, 3, REQUEST, "Yes.")).content.answer == "Yes."


def test_a_run_with_no_answer_has_the_error_of_the_graph_around_it():
    graph = other_span("graph", 1, 90, {"openinference.span.kind": "CHAIN"}, **FAILED)
    run = run_of(root_span(), graph, model_call("c", 2, 3, REQUEST, asks(LOOK_UP), parent=b"graph..."))
    assert (run.content.answer, run.content.error) == ("", "out of turns")


@pytest.mark.parametrize(
    ("root", "agent", "call", "ending"),
    [
        (FAILED, {}, {}, ("", "out of turns")),
        ({}, FAILED, {}, ("", "out of turns")),
        ({"status": {"code": 2}}, {}, FAILED, ("", "out of turns")),
        ({"status": {"code": 2}}, {}, {}, ("", "The run failed, and no message was recorded.")),
        ({}, {}, FAILED, ("", "out of turns")),
        ({}, {}, {}, ("Yes.", "")),
    ],
)
def test_how_a_run_ends(root, agent, call, ending):
    retried = model_call("first", 11, 12, REQUEST, "", parent=b"desk....", **FAILED)
    last = model_call("last", 20, 30, REQUEST, "" if call else "Yes.", parent=b"desk....", **call)
    run = run_of(root_span(**root), agent_span("desk", 10, 90, **agent), retried, last)
    assert (run.content.answer, run.content.error) == ending
    assert (run.status == "error") == bool(ending[1])


def test_an_agents_failure_that_the_application_made_good_is_none():
    failed = model_call("c1", 11, 12, REQUEST, asks(LOOK_UP), parent=b"desk....")
    run = run_of(root_span(), agent_span("desk", 10, 20, **FAILED), failed, model_call("c2", 30, 40, REQUEST, "Sorry."))
    assert (run.content.answer, run.content.error) == ("Sorry.", "")


@pytest.mark.parametrize(
    ("tool", "answer"),
    [
        (("final_answer", {"answer": "Yes."}, "id"), "Yes."),
        (("final_result", {"late": False}, "id"), '{"late":false}'),
        (("submit", {"late": False, "why": "none"}, "id"), '{"late":false,"why":"none"}'),
        (LOOK_UP, ""),
    ],
)
def test_an_answer_may_be_given_through_a_tool(tool, answer):
    assert (
        run_of(root_span(), model_call("c", 1, 2, REQUEST, asks(tool, lead_in="One moment."))).content.answer == answer
    )


def of_service(name, *spans):
    return traces(*spans, resource={"service.name": name})


def test_the_root_is_where_the_request_entered_the_agents_service():
    gateway = of_service("gateway", other_span("edge", -9, 900, {"app.tenant": "edge"}, parent=b"", kind=2))
    remote_agent = of_service(
        "helper",
        other_span("server", 31, 49, {"session.id": "theirs"}, parent=b"lost....", kind=2),
        model_call("sub", 35, 45, [said("user", "Check it.")], "Late.", parent=b"server.."),
    )
    spans = [
        other_span("root", 0, 100, {"app.tenant": "acme", "session.id": "ours"}, parent=b"edge....", kind=2),
        model_call("c1", 10, 20, REQUEST, asks(LOOK_UP)),
        tool_span("t", 30, 50, "look_up", result="Late."),
        model_call("c2", 60, 70, REQUEST, "It is late."),
    ]
    run = run_of(*spans, others=[gateway, remote_agent])
    assert (run.origin.span_id, run.origin.session, run.attributes.get("app.tenant")) == (ROOT, "ours", "acme")
    assert (run.content.answer, run.incomplete) == ("It is late.", False)
    assert run_of(*spans[1:], others=[remote_agent]).incomplete


def test_two_requests_in_one_trace_are_two_runs():
    spans = []
    for n, question in enumerate(["First?", "Second?"]):
        spans.append(other_span(f"root{n}", n, 50, parent=b"browser.", kind=2))
        spans.append(model_call(f"c{n}", 10, 20, [said("user", question)], f"Answer {n}.", parent=b"root%d..." % n))
    assert [(run.content.prompt, run.content.answer) for run in runs(*spans)] == [
        ("First?", "Answer 0."),
        ("Second?", "Answer 1."),
    ]


def test_a_deep_chain_and_a_cycle_of_parents_do_no_harm():
    chain = [other_span(f"{n}", 1, 9, parent=f"{n - 1}".encode().ljust(8, b".") if n else ROOT) for n in range(3000)]
    assert not run_of(root_span(), *chain, model_call("c", 2, 3, REQUEST, "Yes.", parent=b"2999....")).incomplete
    cycle = [other_span("a", 1, 9, parent=b"b......."), other_span("b", 1, 9, parent=b"a.......")]
    assert run_of(*cycle, model_call("c", 2, 3, REQUEST, "Yes.", parent=b"a.......")).content.answer == "Yes."


@pytest.mark.parametrize("seed", range(20))
def test_whichever_spans_are_lost_no_step_comes_twice_or_with_anothers_result(seed):
    chance = Random(seed)
    *spans, last, root = long_run(8, result_size=12)
    kept = [*chance.sample(spans, chance.randrange(len(spans))), last, root]
    steps = tool_steps(run_of(*kept).content.messages)
    assert [(step.arguments.replace(" ", ""), step.result[:8]) for step in steps] == [
        (f'{{"parcel":{n}}}', f"Parcel {n}") for n in range(8)
    ]


def size_of(parts):
    return sum(len(msgspec.msgpack.encode(getattr(part, "content", None) or part.output)) for part in parts)


def test_what_a_run_keeps_grows_with_its_steps_and_not_with_their_square():
    short, long = (for_run(Reader(steps=True).spans(traces(*long_run(steps))).parts) for steps in (10, 100))
    assert size_of(long) < 11 * size_of(short)
    assert [it.content for it in for_run(long) if isinstance(it, Call)] == [
        it.content for it in long if isinstance(it, Call)
    ]


def test_a_call_that_is_logged_turn_by_turn_keeps_only_its_newest_round():
    def call(n):
        return {"tool_calls": [{"id": f"id{n}", "function": {"name": "poll", "arguments": "{}"}}]}

    turns = [("gen_ai.user.message", {"content": "Done yet?"})]
    for n in range(30):
        turns += [("gen_ai.assistant.message", call(n)), ("gen_ai.tool.message", {"id": f"id{n}", "content": f"{n}"})]
    records = [record(*turn) for turn in (*turns, ("gen_ai.choice", {"message": call(30)}))]
    kept = for_run(Reader().logs(logs(*records)).parts)
    assert [message.text for it in kept for message in it.content.messages] == ["Done yet?", "", "29"]


def test_a_chat_is_given_single_steps():
    tools = (ToolCall("fare", "{}", "a"), ToolCall("seat", "{}", "b"))
    results = (Message("tool", "Error: sold out", call_id="b"), Message("tool", "19 EUR", call_id="a"))
    chat = (Message("user", "Cork?"), Message("assistant", "Looking.", tools), *results, Message("user", "Again."))
    content = with_single_steps(Content(chat, "One moment.", tools[1:]))
    assert tool_steps(content.messages) == [
        ToolStep("fare", "{}", "19 EUR", False, ""),
        ToolStep("seat", "{}", "sold out", True, ""),
        ToolStep("seat", "{}", "", False, ""),
    ]
    assert (content.prompt, content.answer, content.tool_calls) == ("Again.", "", ())
