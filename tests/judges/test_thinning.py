"""A budget with `then: sample`, through simulated weeks."""

import math
import random
from collections import Counter
from dataclasses import dataclass

import pytest

from evalproc.config.judges import BudgetSettings
from evalproc.judges.draws import budget_draw
from evalproc.judges.limits.budget import Budget
from evalproc.model import Origin
from evalproc.rules.sampling import draw
from tests.judges.test_money import A_CENT_A_REQUEST
from tests.support.judge_jobs import evaluation, job
from tests.support.judge_server import Answer

MIDNIGHT = 20_000 * 86400
AFFORDABLE = 600  # jobs a day


@dataclass
class Call:
    hour: int
    passes: bool
    cost: float
    chance: float
    judged: bool


async def week(load, days=7, first_hour=0):
    """`load` gives each hour's traffic, where 1 is what the budget pays for. Busy hours fail more."""
    chance, now, calls = random.Random(7), MIDNIGHT + first_hour * 3600, []
    budget = Budget("default", BudgetSettings(usd=AFFORDABLE), lambda: now)
    budget.adopt({0: ""}, 1)
    most = max(map(load, range(24 * days)))
    for hour in range(first_hour, 24 * days):
        for second in sorted(chance.random() * 3600 for _ in range(round(load(hour) * AFFORDABLE / 24))):
            now = MIDNIGHT + hour * 3600 + second
            cost = chance.uniform(0.5, 1.5)
            reserved, rate = await budget.reserve_by_chance(cost / 3, chance.random())  # estimates are far off
            if reserved is not None:
                budget.settle(reserved, cost / 3, cost)
            calls.append(Call(hour, chance.random() > 0.6 * load(hour) / most, cost, rate, reserved is not None))
    return calls


def spent_by_day(calls):
    spent = Counter()
    for call in calls:
        spent[call.hour // 24] += call.cost * call.judged / AFFORDABLE
    return list(spent.values())


def cycle(times, peak):
    return lambda hour: times * (1 + 0.8 * math.cos((hour - peak) * math.pi / 12))


@pytest.mark.parametrize("peak", [3, 9, 15, 21])
@pytest.mark.parametrize("times", [2, 10])
async def test_too_much_traffic_is_thinned_evenly_and_fairly(times, peak):
    calls = await week(cycle(times, peak))
    judged = [call for call in calls if call.judged]
    assert all(0.9 <= share <= 1 for share in spent_by_day(calls)), spent_by_day(calls)
    assert {call.hour for call in judged} == set(range(24 * 7))
    weight = sum(1 / call.chance for call in judged)
    assert weight == pytest.approx(len(calls), rel=0.06)
    true_rate = sum(call.passes for call in calls) / len(calls)
    assert sum(call.passes / call.chance for call in judged) / weight == pytest.approx(true_rate, abs=0.025)


@pytest.mark.parametrize("load", [lambda _: 0.8, cycle(0.8, 14)])
@pytest.mark.parametrize("first_hour", [0, 17])
async def test_traffic_that_the_budget_pays_for_is_never_thinned(load, first_hour):
    assert {call.chance for call in await week(load, first_hour=first_hour)} == {1}


async def test_office_hours_use_the_budget_once_they_are_known():
    calls = await week(lambda hour: 9 * (hour % 24 < 8), days=3)
    assert all(0.9 <= share <= 1 for share in spent_by_day(calls)[1:])


async def test_a_surge_leaves_money_for_the_hours_after_it():
    calls = await week(lambda hour: 40 if 32 <= hour < 35 else 0.8, days=3)
    assert {call.hour for call in calls if call.judged} == set(range(72))
    assert max(spent_by_day(calls)) <= 1


def traced(number, **more):
    return job(f"Answer {number}.", origin=Origin(number.to_bytes(16), number.to_bytes(8)), **more)


def test_the_draw_is_by_trace_and_apart_from_a_rules():
    assert budget_draw(traced(1)) == budget_draw(job("Another call.", origin=Origin((1).to_bytes(16), b"span")))
    sampled = [traced(number) for number in range(4000) if draw(number.to_bytes(16)) < 0.25]
    assert sum(budget_draw(each) < 0.25 for each in sampled) / len(sampled) == pytest.approx(0.25, abs=0.04)


async def test_a_steps_rate_is_the_rules_times_the_budgets(server):
    server.script = lambda _: Answer(0.5)
    first = server.settings(price=A_CENT_A_REQUEST, budget={"usd": 0.4}, escalate={"to": "second"})
    async with evaluation(first, second=server.settings(), waits=True) as judging:
        judging.budget("default").adopt({0: ""}, 1)
        judging.budget("default")._clock = lambda: MIDNIGHT
        steps = [await judging.step(traced(number, sample_rates={"bias": 0.5})) for number in range(400)]
        assert not any(step.outcomes or step.onward for step in steps if step.sampled_out)
        thinned = [step for step in steps if step.sample_rates]
        assert thinned
        assert len(server.requests) == sum(not step.sampled_out for step in steps) < 40
        for step in thinned:
            assert step.onward.sample_rates == step.sample_rates
            assert step.sample_rates["bias"] == step.sample_rates["toxicity"] / 2 < 0.5
        assert len(await judging.evaluate(traced(401), urgent=True)) == 3
