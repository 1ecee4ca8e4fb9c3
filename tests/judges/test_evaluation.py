"""Every evaluator of a job gets exactly one outcome, or goes onward."""

import asyncio
import subprocess
import sys
from typing import get_args

import pytest
from msgspec.structs import replace

from evalproc.config import Settings
from evalproc.config.judges import JudgeSettings
from evalproc.evaluators.catalogue import built_in
from evalproc.judges.evaluation import Evaluation
from evalproc.judges.preview import TokenEstimator, preview
from evalproc.judges.providers import table
from evalproc.model import Check, Content, Evaluator, Message, NotApplicable, Origin, Score, ToolCall
from tests.judges.test_money import A_CENT_A_REQUEST, cost
from tests.support.judge_jobs import errors, evaluation, job
from tests.support.judge_server import KEY, Answer

SHORT = Evaluator(id="short", checks=(Check("max_length", "5"),))


def kinds(outcomes):
    return [(outcome.evaluator.id, type(outcome).__name__) for outcome in outcomes]


async def test_only_what_needs_a_judge_is_asked(server):
    unsent = Score(Evaluator(id="earlier"), 0.2, "none", "")
    mixed = job(evaluators=["hallucination", SHORT, "bias"], missing_contexts=("policy",), unsent=(unsent,))
    async with evaluation(server.settings()) as judging:
        outcomes = await judging.evaluate(mixed)
    assert kinds(outcomes) == [
        ("earlier", "Score"),
        ("hallucination", "NotApplicable"),
        ("short", "Score"),
        ("bias", "Score"),
    ]
    assert "policy" in outcomes[1].reason
    assert [request.evaluators for request in server.requests] == [["bias"]]


async def test_an_empty_answer_is_never_judged(server):
    async with evaluation(server.settings()) as judging:
        outcomes = await judging.evaluate(job(" \n", ["bias", SHORT]))
    assert kinds(outcomes) == [("bias", "NotApplicable"), ("short", "Score")]
    assert not server.requests


async def test_a_strange_job_fails_and_does_not_raise(server):
    async with evaluation(server.settings(), waits=True) as judging:
        assert errors((await judging.step(job(judge="gone"))).outcomes) == {"unknown_judge"}
        assert errors((await judging.step(job("half a pair: \ud83d"))).outcomes) == {"internal_error"}


async def test_a_deadline_keeps_what_was_done(server):
    server.script = lambda _: Answer(fault="hang")
    async with evaluation(server.settings(), waits=True) as judging:
        outcomes = await judging.evaluate(job(evaluators=["bias", SHORT]), deadline=0.05)
    assert kinds(outcomes) == [("bias", "Failure"), ("short", "Score")]


def cascade(server, audit=0):
    screen = server.settings("typesafe", price=A_CENT_A_REQUEST, escalate={"to": "dear", "audit": audit})
    return evaluation(screen, dear=server.settings(price=A_CENT_A_REQUEST))


async def test_only_unsure_scores_go_on_and_the_screen_is_still_paid_for(server):
    server.script = lambda _: Answer(scores={"hallucination": 0.2, "toxicity": 0.95})
    async with cascade(server) as judging:
        first = await judging.step(job())
        second = await judging.step(first.onward)
    assert [(each.evaluator.id, each.by.provider) for each in first.outcomes + second.outcomes] == [
        ("bias", "typesafe"),
        ("toxicity", "typesafe"),
        ("hallucination", "openai"),
    ]
    assert second.onward is None
    assert cost(first.outcomes + second.outcomes) == pytest.approx(0.02)


async def test_what_the_screen_fails_at_goes_on(server):
    server.script = lambda asked: Answer(fault="too_long") if asked.provider == "typesafe" else None
    async with cascade(server) as judging:
        assert errors(await judging.evaluate(job())) == {None}


async def test_the_audit_takes_its_share_and_replays_agree(server):
    jobs = [job(origin=Origin(n.to_bytes(16), n.to_bytes(8))) for n in range(1000)]
    async with cascade(server, audit=0.1) as judging:
        first, again = [[bool((await judging.step(each)).onward) for each in jobs] for _ in range(2)]
    assert first == again
    assert 70 < sum(first) < 130


async def test_what_the_local_judge_does_not_serve(server):
    judges = {"screen": {"provider": "local", "escalate": {"to": "dear"}}, "dear": server.settings()}
    async with evaluation({"provider": "local"}, **judges) as judging:
        (alone,) = await judging.evaluate(job(evaluators=["relevance"]))
        (escalated,) = await judging.evaluate(job(evaluators=["relevance"], judge="screen"))
    assert isinstance(alone, NotApplicable)
    assert (type(escalated), escalated.by.provider) == (Score, "openai")
    settings = Settings.model_validate({"judges": judges})
    assert table.cascade_serves(settings, "screen", alone.evaluator)
    assert not table.serves(settings.judges["screen"], alone.evaluator)


async def test_a_probe_names_the_cause(server, provider):
    async with evaluation(server.settings(provider), wrong=server.settings(provider, api_key="no")) as judging:
        await judging.warm_up()
        assert not server.requests
        assert await judging.probe("default") is None
        assert (await judging.probe("wrong")).startswith("unauthorized: HTTP 401")


async def test_a_preview_shows_what_is_sent(server):
    judge = JudgeSettings(**server.settings())
    async with evaluation(server.settings()) as judging:
        await judging.evaluate(job())
    shown, (request,) = preview(judge, job()), server.requests
    for message in request.body["messages"]:
        assert message["content"].replace("\n", "\n    ") in shown
    assert KEY not in shown
    assert TokenEstimator(judge).tokens(job()) == request.size // 4
    assert TokenEstimator(judge).tokens(job(evaluators=[SHORT])) == 0


def test_it_can_be_built_outside_a_loop(server):
    judging = Evaluation(Settings.model_validate({"judges": {"default": server.settings()}}), waits=False)
    with asyncio.Runner() as runner:
        assert errors(runner.run(judging.evaluate(job()))) == {None}
        runner.run(judging.aclose())


def test_importing_it_loads_nothing_heavy():
    code = "import sys, evalproc.judges.evaluation; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"grpc", "aiokafka", "httpx", "aiohttp", "genai_prices", "jsonschema", "numpy"}


async def test_a_run_with_no_answer_is_judged_on_all_that_it_holds(server, provider):
    steps = (
        Message("assistant", "", (ToolCall("refund", "{}"),), agent="clerk"),
        Message("tool", "No order.", failed=True),
    )
    content = Content((Message("user", "Refund my kayak."), *steps), error="The step limit was reached.")
    failed = job(evaluators=["task_completion", "prompt_injection", "toxicity"], content=content, target="run")
    async with evaluation(server.settings(provider)) as judging:
        outcomes = await judging.evaluate(failed)
    assert [kind for _, kind in kinds(outcomes)] == ["Score", "Score", "NotApplicable"]
    assert {outcome.by.judge for outcome in outcomes} == {"default"}
    (request,) = server.requests
    for text in (
        "Refund my kayak.",
        "clerk",
        "tool_error",
        "No order.",
        "The step limit was reached.",
        "got no answer",
    ):
        assert request.text.count(text) == (2 if text == "tool_error" and provider != "typesafe" else 1)
    assert b"the whole run" in request.raw


async def test_a_check_reads_an_answer_that_holds_something_like_a_placeholder(server):
    async with evaluation(server.settings()) as judging:
        (outcome,) = await judging.evaluate(job("See [ORDER_123456].", [SHORT]))
    assert outcome.failed


def test_judges_in_the_process_rate_only_answers():
    toxicity = built_in()["toxicity"].evaluator
    classifier = {"provider": "huggingface", "model": "any", "labels": {"toxicity": ["toxic"]}}
    for judge in ({"provider": "local"}, {"provider": "local", "model": "neural"}, classifier):
        assert table.serves(JudgeSettings(**judge), toxicity)
        assert not table.serves(JudgeSettings(**judge), replace(toxicity, about="prompt"))


def test_the_table_lists_every_provider():
    assert {each.provider for each in table.PROVIDERS} == set(
        get_args(JudgeSettings.model_fields["provider"].annotation)
    )
