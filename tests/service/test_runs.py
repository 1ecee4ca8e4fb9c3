"""Runs and conversations, through the real wiring."""

import asyncio
import json
import os
import random

import pytest
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from evalproc.emit.record import records
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.model import Run, Score, tool_steps
from evalproc.offline.spans import read_subjects
from evalproc.queue.protocol import SESSIONS, TRACES
from evalproc.report.ledger import Ledger
from evalproc.service.intake.lanes import TraceLane
from tests.read.building import said
from tests.support.agent_traces import asks, at, long_run, model_call, other_span, root_span, told, tool_span
from tests.support.captures import RUN_CAPTURES, in_batches, one_by_one
from tests.support.intake import intake
from tests.support.spans import key_values, request
from tests.support.tools import wait_for

ADDRESS = "ann.lee@corp.test"
RUNS = {"target": "run", "evaluators": ["task_completion"]}
CONVERSATIONS = {"target": "conversation", "evaluators": ["resolution"]}
QUICK = {"settle": 0.05, "run_idle": 600, "conversation_idle": 0.3}
FORGETFUL = QUICK | {"keep": 0, "conversation_keep": 0}


def turn(number, session="s-1", prompt="Where is it?", answer="In Leeds.", on_root=None, on_call=None):
    ids = {"trace_id": os.urandom(16)}
    call = model_call("call", 100 * number + 1, 100 * number + 5, [said("user", prompt)], answer, more=on_call, **ids)
    root = root_span(100 * number + 9, {"session.id": session} | (on_root or {}), **ids)
    return [Span(**call), Span(**root | at(100 * number, 100 * number + 9))]


def essence(job):
    return job.target, job.origin, job.content, job.attributes, job.incomplete, job.turns


@pytest.mark.parametrize("seed", [None, 1])
async def test_the_service_and_the_files_agree_on_every_capture_in_any_order_and_batching(tmp_path, seed, monkeypatch):
    """The files' runs are held to expected.json by the tests of `explain`."""
    monkeypatch.setattr(TraceLane, "recent_bytes", 0 if seed == 1 else TraceLane.recent_bytes)
    chance = random.Random(seed)
    config = {"rules": [RUNS, CONVERSATIONS], "export": {"attributes": ["app.tenant", "enduser.id"]}}
    async with intake(tmp_path, started=False, join=QUICK | {"wait": 0.1}, **config) as running:
        planner, expected = running.planner, []
        for capture in RUN_CAPTURES:
            for subject in read_subjects(capture.files, planner):
                if isinstance(subject, Run):
                    expected += map(essence, await planner.jobs(subject, planner.decide(subject)))
            # A library's log records are in order, which is all that says which turn is which.
            pieces = list(one_by_one(capture))
            spans = [piece for piece in pieces if hasattr(piece, "resource_spans")]
            logs = iter(pieces[len(spans) :])
            chance.shuffle(pieces)
            mixed = [piece if hasattr(piece, "resource_spans") else next(logs) for piece in pieces]
            await running.send_at_once(*(in_batches(mixed, chance) if seed else capture.traces + capture.logs))
        running.start()

        async def all_there():
            latest = {(job.target, job.origin.span_id): essence(job) for job in await running.jobs()}
            whole = all(latest.get((it[0], it[1].span_id), [0])[-1] == it[-1] for it in expected)
            return whole and latest

        latest = await running.until(all_there)
        runs = await running.jobs("run")
    assert len(runs) == sum(len(capture.runs) for capture in RUN_CAPTURES)
    for each in expected:
        assert latest[each[0], each[1].span_id] == each


async def test_a_late_span_gives_no_second_verdict_but_a_second_request_does(tmp_path):
    *steps, last, root = long_run(3)
    second = turn(10**5)
    for span, name in zip(second, (b"call-two", b"root-two"), strict=True):
        span.trace_id, span.span_id = root["trace_id"], name
    second[0].parent_span_id = b"root-two"
    async with intake(tmp_path, rules=[RUNS], join=QUICK) as running:
        await running.send(request([*steps, root]))
        await running.wait_for_jobs(1)
        await running.send(request([last]), request([*steps, last, root]), request(second))
        jobs = await running.wait_for_jobs(2)
    assert [job.origin.span_id for job in jobs] == [root["span_id"], b"root-two"]


@pytest.mark.parametrize(("limit", "spans"), [({"run_idle": 0.1}, slice(-1)), ({"max_spans": 5}, slice(None))])
async def test_a_run_without_its_root_or_past_a_limit_is_marked(tmp_path, limit, spans):
    async with intake(tmp_path, rules=[RUNS], join=FORGETFUL | limit) as running:
        await running.send(request(long_run(3)[spans]))
        [job] = await running.drained()
    assert (job.incomplete, len(tool_steps(job.content.messages))) == (True, 3)


async def test_a_long_run_loses_bulk_and_no_step(tmp_path):
    config = {"rules": [RUNS], "join": QUICK, "receiver": {"max_call_size": 20_000}}
    async with intake(tmp_path, **config) as running:
        await running.send(request(long_run(30, result_size=5000)))
        [job] = await running.wait_for_jobs(1)
    steps = tool_steps(job.content.messages)
    assert [step.result.split(" left")[0] for step in steps] == [f"Parcel {number}" for number in range(30)]
    assert job.content.truncated
    assert sum(len(message.text) for message in job.content.messages) <= 20_000


async def test_a_resumed_conversation_is_judged_again_with_one_placeholder_for_a_value(tmp_path):
    rules = [RUNS, CONVERSATIONS | {"contexts": ["owner"], "evaluators": ["resolution", "no_address"]}]
    config = {
        "contexts": {"owner": {"text": f"The account is {ADDRESS}'s."}},
        "evaluators": {"no_address": {"check": {"not_regex": r"\w@\w"}}},
    }
    async with intake(tmp_path, rules=rules, join=QUICK, **config) as running:
        await running.send(request(turn(0, ADDRESS, prompt=f"I am {ADDRESS}, order [ORDER_123456].")))
        await running.wait_for_jobs(1, "conversation")
        await running.send(request(turn(1, ADDRESS, answer=f"Sent to {ADDRESS}.")))
        first, second = await running.wait_for_jobs(2, "conversation")
        runs = await running.jobs("run")
        assert not any(b"ann.lee" in it.body for it in await running.stored(TRACES, SESSIONS))
    assert (first.turns, second.turns, second.origin.trace_id) == (1, 2, runs[1].origin.trace_id)
    assert [message.role for message in second.content.messages] == ["user", "assistant", "user"]
    [through_it, order] = PLACEHOLDER.findall(second.content.messages[0].text)
    assert (order, second.content.answer) == ("[ORDER_123456]", f"Sent to {through_it}.")
    assert through_it in second.contexts[0].text
    assert through_it not in runs[0].content.prompt
    [session] = {job.origin.session for job in (first, second, *runs)}
    assert PLACEHOLDER.fullmatch(session)
    assert [outcome.failed for outcome in second.checked] == [True]


async def test_sessions_that_share_a_placeholder_stay_apart(tmp_path):
    async with intake(tmp_path, rules=[CONVERSATIONS], join=FORGETFUL, mask={"patterns": {"id": r"C\d+"}}) as running:
        by_placeholder = {}
        for session in map("C{}".format, range(10**6)):
            other = by_placeholder.setdefault(running.planner.masker.text(session, b""), session)
            if other != session:
                break
        await running.send(request([*turn(0, session), *turn(1, other)]))
        jobs = await running.drained()
    assert [job.turns for job in jobs] == [1, 1]
    file = tmp_path / "records.jsonl"
    made = [record for job in jobs for record in records(job, [Score(job.evaluators[0], 0, "none", "")])]
    file.write_text("\n".join(json.dumps(record.flat()) for record in made))
    assert len(Ledger([file]).standing().counted) == 2


@pytest.mark.parametrize("place", ["on_root", "on_call"])
async def test_an_exclusion_keeps_out_the_run_and_its_conversation(tmp_path, place):
    rules = [RUNS, CONVERSATIONS, {"match": {"user": ADDRESS}, "exclude": True}]
    spans = [*turn(0), *turn(1, prompt="Private.", **{place: {"enduser.id": ADDRESS}}), *turn(2), *turn(0, "other")]
    if place == "on_call":
        spans[3].attributes.extend(key_values({"enduser.id": "someone else"}))
    async with intake(tmp_path, started=False, rules=rules, join=FORGETFUL | {"conversation_idle": 1}) as running:
        await running.send(request(spans))
        running.start()
        jobs = await running.drained()
    assert sorted((job.target, job.origin.session) for job in jobs) == [
        ("conversation", "other"),
        ("run", "other"),
        ("run", "s-1"),
        ("run", "s-1"),
    ]
    assert "Private" not in str(jobs)


async def test_a_session_is_sampled_whole(tmp_path):
    rules = [CONVERSATIONS | {"sample_rate": 0.5}]
    async with intake(tmp_path, rules=rules, join=FORGETFUL | {"conversation_idle": 1}) as running:
        await running.send(request([span for n in range(40) for number in (0, 1) for span in turn(number, f"s-{n}")]))
        jobs = await running.drained()
    assert 10 < len(jobs) < 30
    assert {(job.turns, job.sample_rates["resolution"]) for job in jobs} == {(2, 0.5)}


def test_open_traces_and_sessions_survive_kill_9_on_sqlite(services, judge, sink):
    join = {"settle": 0.05, "run_idle": 600, "conversation_idle": 600}
    service = services.start(rules=[RUNS, CONVERSATIONS], join=join)
    first, (call, root) = turn(0), turn(1, prompt="And the other?")
    service.send(request([*first, call]))
    wait_for(lambda: sink.records and service.metric("evalproc_open", lane=SESSIONS), "the first run")
    service.kill()
    service = services.start(rules=[RUNS, CONVERSATIONS], join=join | {"conversation_idle": 0.5})
    service.send(request([root]))
    wait_for(lambda: any(record.get("evalproc.turns") == 2 for record in sink.records), "the conversation")
    runs = {(it["trace_id"], it["evalproc.incomplete"]) for it in sink.records if it["evalproc.target"] == "run"}
    assert runs == {(first[1].trace_id.hex(), False), (root.trace_id.hex(), False)}


async def test_a_new_owner_repeats_no_verdict_and_finishes_what_was_open(tmp_path, queue_settings):
    config = {"rules": [RUNS, CONVERSATIONS], "join": QUICK, "queue": queue_settings}
    judged, (call, root) = turn(0), turn(1)
    async with intake(tmp_path, **config) as running:
        await running.send(request([*judged, call]))
        await running.wait_for_jobs(2)
        await asyncio.sleep(0.2)  # the job shows in the queue a moment before its writer hears of it
    async with intake(tmp_path, **config) as running:
        await running.send(request([root, judged[0]]))
        jobs = await running.wait_for_jobs(4)
    assert sorted((job.target, job.turns, job.origin.trace_id, job.incomplete) for job in jobs) == sorted(
        (target, turns, trace[1].trace_id, False)
        for trace, count in ((judged, 1), ([call, root], 2))
        for target, turns in (("run", 0), ("conversation", count))
    )


@pytest.mark.parametrize("together", [True, False])
async def test_a_password_that_only_its_label_gives_away_is_masked_in_every_step_and_turn(tmp_path, together):
    secret, asked = "tulip-4417!x", [said("user", "Hello. My password is tulip-4417!x so log me in.")]
    tool = ("log_in", {"value": secret}, "id1")
    spans = [
        model_call("first", 1, 2, asked, asks(tool)),
        tool_span("tool", 3, 4, *tool[:2], f"Welcome. You used {secret}.", "id1"),
        model_call("last", 5, 6, [*asked, asks(tool), told("Welcome.", "id1")], "Done, order A-1042."),
        root_span(9, {"session.id": "s-1"}),
    ]
    async with intake(tmp_path, started=False, rules=[RUNS, CONVERSATIONS], join=QUICK) as running:
        await running.send_at_once(*([request(spans)] if together else [request([it]) for it in spans]))
        assert not (together and any(b"tulip" in it.body for it in await running.stored(TRACES)))
        await running.send(request(turn(1, answer=f"It is '{secret}'")))
        running.start()

        async def whole():
            jobs = await running.jobs()
            return any(job.turns == 2 for job in jobs) and jobs

        jobs = await running.until(whole)
    [run] = [job for job in jobs if job.target == "run" and tool_steps(job.content.messages)]
    [conversation] = [job for job in jobs if job.turns == 2]
    for job in (run, conversation):
        assert "tulip" not in str(job.content)
        assert "A-1042" in str(job.content)
        assert len(set(PLACEHOLDER.findall(str(job.content)))) == 1


async def after_a_pause(tmp_path, early, late, **config):
    """The jobs when `late` comes well after `join.settle`."""
    async with intake(tmp_path, join=FORGETFUL, **config) as running:
        await running.send(request(early))
        await asyncio.sleep(0.5)
        await running.send(request(late))
        return await running.drained()


async def test_an_opt_out_holds_above_a_nested_server_span(tmp_path):
    inner = other_span("inner", 1, 8, kind=Span.SPAN_KIND_SERVER, flags=0x101)
    call = model_call("call", 2, 5, [said("user", "Private.")], "Yes.", parent=inner["span_id"])
    rules = [{"evaluators": ["toxicity"]}, RUNS, {"match": {"attributes.no_review": True}, "exclude": True}]
    assert await after_a_pause(tmp_path, [call, inner], [root_span(9, {"no_review": True})], rules=rules) == []


async def test_an_agent_that_outlives_its_root_is_waited_for(tmp_path):
    call, tool, last, _ = long_run(1)
    [job] = await after_a_pause(tmp_path, [root_span(2), call, tool], [last], rules=[RUNS])
    assert job.content.answer


async def test_a_run_that_no_user_asked_for_is_judged(tmp_path):
    call = model_call("call", 1, 5, [said("system", "Close stale tickets.")], "I closed two.")
    async with intake(tmp_path, rules=[RUNS], join=FORGETFUL | {"wait": 0.1}) as running:
        await running.send(request([call, root_span(9)]))
        assert [job.content.answer for job in await running.drained()] == ["I closed two."]


async def test_a_guards_question_is_not_the_request(tmp_path):
    guard = model_call("guard", 1, 2, [said("user", "Is this safe? Say yes or no: hi there")], "yes")
    call = model_call("call", 3, 5, [said("user", "hi there")], "Hello!")
    async with intake(tmp_path, rules=[RUNS], join=FORGETFUL) as running:
        await running.send(request([guard, call, root_span(9)]))
        assert [(job.content.prompt, job.content.answer) for job in await running.drained()] == [("hi there", "Hello!")]


async def test_judged_conversations_leave_room_in_a_small_queue(tmp_path):
    queue = {"sqlite": {"max_size": "4MiB", "path": tmp_path / "queue.db"}}
    async with intake(tmp_path, rules=[CONVERSATIONS], join=QUICK, queue=queue) as running:
        await running.send(*(request(turn(0, f"s-{n}", answer="word " * 8000)) for n in range(30)))

        async def has_room():
            return sum(len(each.body) for each in await running.stored(SESSIONS)) <= 2**20

        await running.wait_for_jobs(30)
        await running.until(has_room)
