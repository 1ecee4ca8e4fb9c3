"""A second judge answers when the first is down or behind."""

import asyncio
from contextlib import aclosing

import pytest
from structlog.testing import capture_logs

from evalproc.config import Settings
from evalproc.emit.immediate import evaluation_by, reachable_judges
from evalproc.judges.evaluation import Evaluation
from tests.judges.test_outages import start
from tests.support.judge_jobs import errors, evaluation, job
from tests.support.judge_server import Answer, JudgeServer


@pytest.fixture
def spare():
    with JudgeServer() as running:
        yield running


def pair(server, spare, after, *, waits=True, **more):
    first = server.settings(fallback={"to": "spare", "after": after}, **more)
    return evaluation(first, spare=spare.settings(), waits=waits)


def who(*results):
    return [name for outcomes in results for name in {outcome.by.judge for outcome in outcomes}]


@pytest.mark.parametrize(("fault", "cause"), [("quota", "quota_spent"), ("hang", "behind")])
async def test_an_outage_sends_jobs_on_until_it_ends(server, spare, fault, cause, monkeypatch):
    monkeypatch.setattr("evalproc.judges.judge.LEAST_TIME_TO_ANSWER", 1)
    server.script = lambda _: Answer(fault=fault)
    async with pair(server, spare, 0.5) as judging:
        with capture_logs() as logs:
            assert who(*await start(judging, *range(5))) == ["spare"] * 5
        server.script = None
        assert who(*await start(judging, "recovered")) == ["default"]
    assert [(line["to"], line["cause"]) for line in logs if line["event"] == "judge falls back"] == [("spare", cause)]


async def test_the_time_in_the_queue_counts_and_a_request_under_way_is_finished(server, spare):
    server.script = lambda _: Answer(delay=0.2)
    async with pair(server, spare, "1m", max_concurrency=1) as judging:
        late = await judging.step(job("late"), waited=61)
        assert (late.outcomes, late.onward, server.requests) == ([], job("late", judge="spare"), [])
        first, second = await asyncio.gather(*(judging.step(job(text), waited=59.95) for text in "ab"))
    assert (who(first.outcomes), second.onward.judge, len(server.requests)) == (["default"], "spare", 1)


async def test_a_jobs_own_fault_stays_an_error(server, spare):
    server.script = lambda _: Answer(fault="flagged")
    async with pair(server, spare, "1m") as judging:
        assert errors(await judging.evaluate(job())) == {"content_filtered"}


async def test_an_urgent_job_falls_back_at_once(server, spare):
    server.script = lambda _: Answer(fault="bad_key")
    async with pair(server, spare, "1h") as judging:
        assert who(await judging.evaluate(job(), 3600, urgent=True)) == ["spare"]


async def test_a_command_keeps_one_judge(server, spare):
    server.script = lambda _: Answer(fault="bad_key")
    async with pair(server, spare, 0, waits=False) as judging:
        assert who(*await start(judging, 1, 2)) == ["spare"] * 2
        server.script = None
        await asyncio.sleep(0.05)
        assert (who(*await start(judging, 3)), judging.answering("default")) == (["spare"], "spare")

    async with pair(server, spare, 0, waits=False, max_concurrency=1) as judging:
        assert who(*await start(judging, 1, 2, 3)) == ["default"] * 3
        server.script = lambda _: Answer(fault="bad_key")
        outcomes = await judging.evaluate(job())
        assert (who(outcomes), errors(outcomes)) == ([judging.answering("default")], {"unauthorized"})


async def test_a_program_falls_back_call_by_call(server, spare):
    judges = {"default": server.settings(fallback={"to": "spare"}), "spare": spare.settings()}
    settings = Settings.model_validate({"judges": judges})
    async with aclosing(evaluation_by(settings, reachable_judges(settings, ["default"]), one_judge=False)) as judging:
        assert who(*await start(judging, 1)) == ["default"]
        server.script = lambda _: Answer(fault="server_error")
        assert who(*await start(judging, 2)) == ["spare"]


@pytest.mark.parametrize("waits", [True, False])
async def test_without_its_models_the_default_judge_gives_way_to_the_word_checks(waits):
    async with aclosing(Evaluation(Settings(), waits=waits)) as judging, asyncio.timeout(50):
        with capture_logs() as logs:
            results = await start(judging, *range(10))
    assert who(*results) == ["local"] * 10
    assert {outcome.by.requested_model for outcome in results[0]} == {""}
    assert [line["cause"] for line in logs if line["event"] == "judge falls back"] == ["model_unavailable"]
