"""Outages are waited out, and only a job's own fault ends in Failures."""

import asyncio
import itertools

import pytest
from structlog.testing import capture_logs

from evalproc.model import Content
from evalproc.support import counts
from tests.support.judge_jobs import errors, evaluation, job
from tests.support.judge_server import Answer


def start(judging, *answers):
    return asyncio.gather(*(judging.evaluate(job(str(answer))) for answer in answers))


def errors_in(results):
    return errors(itertools.chain.from_iterable(results))


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


@pytest.mark.parametrize("jobs", [1, 20])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("bad_key", "unauthorized"),
        ("quota", "quota_spent"),
        ("rate_limit", "rate_limited"),
        ("server_error", "server_error"),
        ("reset", "server_error"),
        ("hang", "timeout"),
    ],
)
async def test_an_outage_is_named_and_waited_out(server, fault, cause, jobs):
    async with evaluation(server.settings(timeout=0.15 if fault == "hang" else 60), waits=True) as judging:
        await start(judging, "a success just before the outage excuses nothing")
        server.script = lambda _: Answer(fault=fault)
        with capture_logs() as logs:
            work = start(judging, *range(jobs))
            await until(lambda: len(server.requests) > jobs + 7)
            assert not work.done()
            assert counts.judge_paused.values["default", cause] == 1
            server.script = None
            assert errors_in(await work) == {None}
    assert counts.judge_paused.values["default", cause] == 0
    assert [(line["event"], line["cause"]) for line in (logs[0], logs[-1])] == [
        ("judge paused", cause),
        ("judge resumed", cause),
    ]


async def test_a_stopped_judge_holds_up_no_other(server):
    with type(server)() as other:
        async with evaluation(server.settings(), other=other.settings(), waits=True) as judging:
            server.stop()
            work = start(judging, *range(5))
            await until(lambda: counts.judge_paused.values["default", "unreachable"])
            assert errors(await judging.evaluate(job(judge="other"))) == {None}
            server.start()
            assert errors_in(await work) == {None}
    assert len(server.requests) == 5


async def test_one_probe_goes_at_a_time(server, monkeypatch):
    monkeypatch.setattr("evalproc.judges.limits.gate.LONGEST_WAIT", 5)
    server.script = lambda _: Answer(fault="bad_key", delay=0.02)
    async with evaluation(server.settings(), waits=True) as judging:
        first = start(judging, "first")
        await until(lambda: len(server.requests) == 2)
        work = start(judging, *range(20))
        await until(lambda: len(server.requests) >= 5)
        assert server.most_in_flight == 1
        server.script = None
        await asyncio.gather(first, work)


async def test_a_probe_that_hangs_does_not_hide_recovery(server):
    script = iter([Answer(fault="quota"), Answer(fault="hang")])
    server.script = lambda _: next(script, None)
    async with evaluation(server.settings(timeout=3600), waits=True) as judging:
        stuck = asyncio.create_task(judging.step(job("first")))
        await until(lambda: len(server.requests) == 2)
        assert errors_in(await start(judging, *range(3))) == {None}
        stuck.cancel()


async def test_retry_after_is_obeyed(server):
    script = iter([Answer(fault="rate_limit", retry_after=0.5)])
    server.script = lambda _: next(script, None)
    async with evaluation(server.settings()) as judging:
        assert errors_in(await start(judging, 1)) == {None}
    assert server.requests[1].time - server.requests[0].time >= 0.5


@pytest.mark.parametrize("hint", [600, "Fri, 01 Jan 2100 00:00:00 GMT"])
async def test_a_command_does_not_sit_out_a_long_retry_after(server, hint):
    server.script = lambda _: Answer(fault="rate_limit", retry_after=hint)
    async with evaluation(server.settings()) as judging:
        assert errors_in([*await start(judging, 1), *await start(judging, 2)]) == {"rate_limited"}
    assert len(server.requests) == 1


@pytest.mark.parametrize("fault", ["server_error", "unavailable", "reset"])
async def test_a_job_that_fails_beside_successes_is_poison(server, fault):
    server.script = lambda asked: Answer(fault=fault) if "poison" in asked.text else Answer(delay=0.02)
    async with evaluation(server.settings(), waits=True) as judging:
        bad, *good = await start(judging, "poison", *range(10))
    assert (errors(bad), errors_in(good)) == ({"server_error"}, {None})
    assert counts.judge_paused.values["default", "server_error"] == 0


POISONS = {
    "server_error": "server_error",
    "forbidden": "bad_request",
    "flagged": "content_filtered",
    "bad_request": "bad_request",
    "not_json": "invalid_reply",
}


@pytest.mark.parametrize("poisons", [1, 12])
@pytest.mark.parametrize("fault", POISONS)
async def test_bad_jobs_with_no_other_traffic_end_as_errors(server, fault, poisons):
    server.script = lambda asked: Answer(fault=fault) if "poison" in asked.text else None
    async with evaluation(server.settings(max_concurrency=4), waits=True) as judging:
        assert errors_in(await start(judging, *(f"poison {n}" for n in range(poisons)))) == {POISONS[fault]}
        assert errors_in(await start(judging, "a good job")) == {None}


@pytest.mark.parametrize("fault", ["forbidden", "not_json", "bad_request"])
async def test_a_lane_full_of_bad_jobs_is_not_probed_one_by_one(server, fault):
    server.script = lambda asked: Answer(fault=fault) if "poison" in asked.text else None
    async with evaluation(server.settings(max_concurrency=16), waits=True) as judging:
        assert errors_in(await start(judging, *(f"poison {n}" for n in range(100)))) == {POISONS[fault]}
    assert [request.status == 200 and "Say hello" in request.text for request in server.requests].index(True) < 60


@pytest.mark.parametrize("fault", ["forbidden", "bad_key", "no_model"])
async def test_a_refusal_that_follows_one_job_is_its_fault(server, fault):
    server.script = lambda asked: Answer(fault=fault) if "poison" in asked.text else None
    async with evaluation(server.settings(), waits=True) as judging:
        bad, numbers = start(judging, "poison"), itertools.count()
        while not bad.done():
            assert errors_in(await start(judging, next(numbers))) == {None}
        assert errors_in(await bad) == {"bad_request"}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("not_json", "invalid_reply"),
        ("cut_off", "cut_off"),
        ("bad_request", "bad_request"),
        ("error_inside", "server_error"),
        ("forbidden", "unauthorized"),
        ("flagged", "content_filtered"),
        ("too_long", "input_too_long"),
    ],
)
async def test_a_fault_that_every_job_gets_is_an_outage(server, fault, cause, monkeypatch):
    monkeypatch.setattr("evalproc.judges.blame.TIME_TO_FAIL_ALIKE", 0.5)
    async with evaluation(server.settings(), waits=True) as judging:
        await start(judging, "all was well")
        server.script = lambda _: Answer(fault=fault)
        work = start(judging, *range(30))
        await until(lambda: any("Say hello" in asked.text for asked in server.requests))
        assert counts.judge_paused.values["default", cause] == 1
        server.script = None
        assert errors_in(await work) == {None}
    assert counts.judge_paused.values["default", cause] == 0


async def test_a_job_that_is_too_long_and_cannot_shrink_is_not_sent_for_ever(server):
    server.script = lambda _: Answer(fault="too_long")
    async with evaluation(server.settings()) as judging:
        assert errors(await judging.evaluate(job(content=Content(answer="Long. " * 500)))) == {"input_too_long"}
    assert len(server.requests) == 1


async def test_a_slow_trickle_of_like_failures_is_an_outage_too(server):
    server.script = lambda _: Answer(fault="not_json")
    async with evaluation(server.settings(), waits=True) as judging:
        for number in range(7):
            assert errors_in(await start(judging, number)) == {"invalid_reply"}
        kept = start(judging, "the eighth")
        await until(lambda: any("Say hello" in asked.text for asked in server.requests))
        server.script = None
        assert errors_in(await kept) == {None}


async def test_an_urgent_job_goes_before_the_backlog(server):
    server.script = lambda _: Answer(delay=0.01)
    async with evaluation(server.settings(max_concurrency=1), waits=True) as judging:
        backlog = [asyncio.create_task(judging.step(job(f"waiting {n}"))) for n in range(200)]
        await until(lambda: server.requests)
        assert errors(await judging.evaluate(job("waiting 199"), urgent=True)) == {None}
        assert sum(task.done() for task in backlog) < 100
        for task in backlog:
            task.cancel()
        await asyncio.wait(backlog)


async def test_an_urgent_job_fails_at_once_in_an_outage_and_can_end_it(server, monkeypatch):
    monkeypatch.setattr("evalproc.judges.limits.gate.FIRST_WAIT", 0.5)
    monkeypatch.setattr("evalproc.judges.limits.gate.LONGEST_WAIT", 0.5)
    server.script = lambda _: Answer(fault="quota")
    async with evaluation(server.settings(), waits=True) as judging:
        for number in range(20):
            assert errors(await judging.evaluate(job(str(number)), urgent=True)) == {"quota_spent"}
        assert len(server.requests) < 10
        server.script = None
        await asyncio.sleep(0.6)
        assert errors(await judging.evaluate(job(), urgent=True)) == {None}


@pytest.mark.parametrize("fault", ["bad_key", "server_error", "rate_limit"])
async def test_a_command_fails_the_rest_quickly_and_can_recover(server, fault):
    server.script = lambda _: Answer(fault=fault)
    async with evaluation(server.settings(max_concurrency=4)) as judging:
        assert None not in errors_in(await start(judging, *range(300)))
        assert len(server.requests) < 30
        server.script = None
        await asyncio.sleep(0.25)
        assert errors_in(await start(judging, *range(10))) == {None}


async def test_a_deadline_ends_the_wait_and_names_the_cause(server):
    server.script = lambda _: Answer(fault="quota")
    async with evaluation(server.settings(), waits=True) as judging:
        waiting = start(judging, 1)
        await until(lambda: len(server.requests) > 1)
        outcomes = await judging.evaluate(job(), deadline=0.1)
        server.script = None
        await waiting
    assert errors(outcomes) == {"deadline_exceeded"}
    assert "quota_spent" in outcomes[0].message


@pytest.mark.parametrize("waits", [True, False])
async def test_concurrency_adapts_to_the_provider(server, waits):
    server.script = lambda _: Answer(fault="rate_limit") if server.in_flight > 8 else Answer(delay=0.01)
    async with evaluation(server.settings(max_concurrency=64), waits=waits) as judging:
        assert errors_in(await start(judging, *range(400))) == {None}
    assert len(server.requests) < 600
    assert counts.judge_concurrency.values["default",] < 64


async def test_concurrency_starts_at_its_limit(server):
    server.script = lambda _: Answer(fault="hang")
    async with evaluation(server.settings(max_concurrency=300), waits=True) as judging:
        work = [asyncio.create_task(judging.step(job(str(n)))) for n in range(350)]
        await until(lambda: server.in_flight == 300)
        assert len(server.requests) == 300
        server.script = None
        for task in work[:325]:
            task.cancel()
        assert errors_in(step.outcomes for step in await asyncio.gather(*work[325:])) == {None}


@pytest.mark.parametrize("cap", [{"requests_per_minute": 1200}, {"tokens_per_minute": 1200 * 1100}])
async def test_rates_are_capped(server, cap):
    clock = asyncio.get_running_loop().time
    async with evaluation(server.settings(max_concurrency=2, **cap)) as judging:
        began = clock()
        await start(judging, *range(14))
    assert clock() - began >= 0.5


async def test_a_late_reply_from_before_an_outage_does_not_give_up_the_jobs_that_met_it(server, monkeypatch):
    monkeypatch.setattr("evalproc.judges.blame.TIME_TO_FAIL_ALIKE", 1)
    server.script = lambda asked: Answer(delay=0.5) if "slow" in asked.text else None
    async with evaluation(server.settings(), waits=True) as judging:
        await start(judging, "all was well")
        slow = start(judging, "slow")
        await until(lambda: len(server.requests) == 2)
        server.script = lambda _: Answer(fault="bad_request", delay=0.2)
        work = start(judging, *range(7))
        more = start(judging, "the eighth")
        await slow
        await asyncio.sleep(1.5)
        server.script = None
        assert errors_in(await work) | errors_in(await more) == {None}


@pytest.mark.parametrize("first", ["quota", "not_json"])
async def test_one_outage_right_after_another_gives_up_no_job(server, first):
    async with evaluation(server.settings(), waits=True) as judging:
        await start(judging, "all was well")
        server.script = lambda _: Answer(fault=first, delay=0.1)
        work = start(judging, *range(20))
        await until(lambda: any(counts.judge_paused.values.values()) and len(server.requests) > 20)
        await asyncio.sleep(0.3)
        second = itertools.chain([None], itertools.repeat(Answer(fault="bad_request", delay=0.1)))
        server.script, asked = lambda _: next(second), len(server.requests)
        await until(lambda: len(server.requests) >= asked + 15)
        await asyncio.sleep(0.3)
        server.script = None
        assert errors_in(await work) == {None}
