"""Prices, the cache and budgets."""

import asyncio

import genai_prices
import pytest

from evalproc.config.judges import BudgetSettings, JudgeSettings
from evalproc.judges.limits.budget import Budget
from evalproc.judges.limits.prices import Prices
from evalproc.judges.protocol import Usage
from evalproc.model import Context, Message
from tests.judges.test_outages import errors_in, start, until
from tests.support.judge_jobs import errors, evaluation, job
from tests.support.judge_server import Answer

A_CENT_A_REQUEST = {"input": 10}


def cost(outcomes):
    return sum(outcome.by.cost_usd for outcome in outcomes)


@pytest.mark.parametrize("name", ["openai", "anthropic", "typesafe"])
@pytest.mark.parametrize("tokens", [5_000, 100_000, 100_001, 400_000])
def test_prices_agree_with_the_library_in_every_tier(name, tokens):
    judge = JudgeSettings(provider=name)
    usage = {"input_tokens": tokens, "output_tokens": 70, "cache_read_tokens": 900, "cache_write_tokens": 300}
    expected = genai_prices.calc_price(genai_prices.Usage(**usage), judge.model, provider_id=name).total_price
    assert Prices(judge).tariff().cost(Usage(**usage)) == pytest.approx(float(expected))


@pytest.mark.parametrize("name", ["openai", "anthropic"])
async def test_the_shares_add_up_with_cached_tokens_and_failed_attempts(server, name):
    faults = iter(["partial"])
    server.script = lambda _: Answer(cached_tokens=400, fault=next(faults, None))
    async with evaluation(server.settings(name, price={"input": 10, "output": 20, "cache_read": 1})) as judging:
        outcomes = await judging.evaluate(job())
    assert errors(outcomes) == {None}
    assert cost(outcomes) == pytest.approx(2 * (600 * 10 + 400 * 1 + 100 * 20) / 1e6)


async def test_an_unpriced_model_has_no_cost_and_missing_usage_is_not_free(server):
    server.script = lambda _: Answer(input_tokens=0, output_tokens=0)
    async with evaluation(server.settings(model="home-made"), priced=server.settings()) as judging:
        assert {outcome.by.cost_usd for outcome in await judging.evaluate(job())} == {None}
        assert cost(await judging.evaluate(job(judge="priced"))) > 0


async def test_the_same_input_is_paid_for_once(server):
    async with evaluation(server.settings(price=A_CENT_A_REQUEST)) as judging:
        results = [*await start(judging, *["same"] * 20), *await start(judging, "same")]
    assert len(server.requests) == 1
    assert [len(outcomes) for outcomes in results] == [3] * 21
    assert sum(map(cost, results)) == pytest.approx(0.01)


async def test_anything_that_the_judge_would_see_misses_the_cache(server):
    jobs = [
        job(),
        job("Other."),
        job(evaluators=["bias"]),
        job(messages=[Message("system", "When does it open?")]),
        job(contexts=(Context("hours", "From ten."),)),
        job(target="tool_calls"),
        job(incomplete=True),
        job(evaluators=["correctness"], expected="Nine."),
        job(evaluators=["correctness"], expected="Ten."),
        job(messages=[Message("tool", "Shut.")]),
        job(messages=[Message("tool", "Shut.", failed=True)]),
    ]
    async with evaluation(server.settings()) as judging:
        for each in jobs:
            await judging.evaluate(each)
    assert len(server.requests) == len(jobs)


async def test_the_cache_is_bounded_and_holds_no_failure(server):
    async with evaluation(server.settings(cache_size=2)) as judging:
        server.script = lambda _: Answer(fault="refused", delay=0.1)
        assert errors_in(await start(judging, "a", "a")) == {"refused"}
        server.script = None
        for answer in "abaca":
            assert errors_in(await start(judging, answer)) == {None}
        assert len(server.requests) == 1 + 3
        await start(judging, "b")
        assert len(server.requests) == 1 + 4


async def test_cancelling_jobs_of_a_flight_leaves_the_others_whole(server):
    script = iter([Answer(fault="hang")])
    server.script = lambda _: next(script, None)
    async with evaluation(server.settings(), waits=True) as judging:
        first, second, *others = (asyncio.create_task(judging.evaluate(job())) for _ in range(5))
        await until(lambda: server.requests)
        second.cancel()
        await asyncio.sleep(0)
        first.cancel()
        assert errors_in(await asyncio.gather(*others)) == {None}
    assert len(server.requests) == 2


async def test_a_flood_overshoots_a_budget_by_one_request_at_most(server):
    server.script = lambda _: Answer(delay=0.01)
    async with evaluation(server.settings(price=A_CENT_A_REQUEST, budget={"usd": 0.205})) as judging:
        results = await start(judging, *range(256))
    assert len(server.requests) == 21
    assert errors_in(results) == {None, "budget_spent"}


async def test_a_spent_budget_sends_jobs_to_the_fallback(server):
    dear = server.settings(price=A_CENT_A_REQUEST, budget={"usd": 0.01, "then": "spare"})
    async with evaluation(dear, spare=server.settings("anthropic"), waits=True) as judging:
        judging.budget("default").adopt({0: ""}, 1)
        await start(judging, "paid")
        step = await judging.step(job())
        assert (step.outcomes, step.onward) == ([], job(judge="spare"))
        assert {outcome.by.provider for outcome in await judging.evaluate(job())} == {"anthropic"}
        assert (await judging.step(job("paid"))).onward is None


async def test_a_worker_spends_only_the_shares_that_it_holds(server):
    async with evaluation(
        server.settings(price=A_CENT_A_REQUEST, budget={"usd": 0.08, "then": "wait"}), waits=True
    ) as judging:
        assert errors(await judging.evaluate(job(), deadline=0.05)) == {"deadline_exceeded"}
        assert not server.requests
        work, budget = start(judging, *range(8)), judging.budget("default")
        budget.adopt({0: ""}, 4)
        await until(lambda: budget.is_empty)
        assert (len(server.requests), work.done()) == (2, False)
        budget.adopt({1: "", 2: "", 3: ""}, 4)
        assert errors_in(await work) == {None}


class Workers:
    """Budgets that share their notes, as the queue has them do."""

    def __init__(self):
        self.now = 1_800_000_000
        self.notes = dict.fromkeys(range(4), "")

    def join(self, *partitions):
        budget = Budget("default", BudgetSettings(usd=1, per="hour"), lambda: self.now)
        budget.on_note = self.notes.__setitem__
        budget.adopt({partition: self.notes[partition] for partition in partitions}, 4)
        return budget


async def spend(budget, each=0.01, most=1000):
    done = 0
    while done < most and (reserved := await budget.reserve(each, wait=False)) is not None:
        budget.settle(reserved, each, each)
        done += 1
    return done


async def test_a_rebalance_or_restart_frees_no_money_and_a_new_period_does():
    workers = Workers()
    first = workers.join(0, 1, 2, 3)
    assert await spend(first, each=0.2, most=3) == 3
    first.release([2, 3])
    second = workers.join(2, 3)
    assert await spend(first) + await spend(second) == 40
    restarted = workers.join(0, 1, 2, 3)
    assert await spend(restarted) == 0
    workers.now += 3600
    assert await spend(restarted, most=50) == 50
    workers.now += 3600
    assert await spend(workers.join(0, 1, 2, 3)) == 100


async def test_stale_notes_and_late_replies_lose_no_spending():
    budget = Workers().join(0, 1, 2, 3)
    await spend(budget, most=30)
    in_flight = await budget.reserve(0.1, wait=False)
    budget.release(range(4))
    budget.settle(in_flight, 0.1, 0.1)
    budget.adopt({0: "", 1: "not a note", 2: "1800000000 nan", 3: "1800000000 0.01"}, 4)
    assert await spend(budget) == 60


async def test_a_judge_that_hangs_does_not_use_up_the_budget():
    budget = Workers().join(0, 1, 2, 3)
    await spend(budget, most=16)
    for _ in range(3):
        for reserved in [await budget.reserve(0.01, wait=False) for _ in range(70)]:
            budget.settle(reserved, 0.01, None)
    assert await spend(budget) == 79


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_clock_that_jumps_forward_and_back_holds_up_no_later_period(restarts):
    workers = Workers()
    budget = workers.join(0, 1, 2, 3)
    await spend(budget, most=30)
    workers.now += 5 * 86400
    assert await spend(budget) == 100
    workers.now -= 5 * 86400
    if restarts:
        budget = workers.join(0, 1, 2, 3)
    assert await spend(budget) == (100 if restarts else 70)
    workers.now += 3600
    assert await spend(workers.join(0, 1, 2, 3)) == 100
