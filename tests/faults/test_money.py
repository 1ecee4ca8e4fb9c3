import time
from collections import Counter

import pytest

from tests.faults.calls import NAME, SCORE, calls, send_calls, wait_for_metric, wait_for_scores, wait_until_shared
from tests.support.judge_server import Answer, JudgeServer
from tests.support.spans import llm_span, request
from tests.support.tools import wait_for

COST, MODEL = "evalproc.judge.cost_usd", "evalproc.judge.model"
A_DOLLAR_EACH = {"input": 1000}  # the stand-in reports 1,000 tokens for each request
DAY = 86400


@pytest.fixture
def second_judge():
    with JudgeServer() as running:
        yield running


@pytest.fixture
def within_one_day():
    """A budget starts afresh at midnight."""
    if (left := DAY - time.time() % DAY) < 90:
        time.sleep(left)


def two_workers(services, lane="jobs.default", **config):
    workers = [services.start(**config), services.another(role="worker")]
    wait_until_shared(workers, lane)
    return workers


def total(workers, name, **labels):
    return sum(worker.metric(f"evalproc_{name}", **labels) for worker in workers)


def test_resends_twins_and_equal_calls_are_paid_for_once(services, judge, sink, queue_settings):
    judge.script = lambda _: Answer(delay=0.2)
    workers = two_workers(services, queue=queue_settings)
    receiver = workers[0]

    resent = calls(10)
    for _ in range(2):
        receiver.send(request(resent))
    wait_for_scores(sink, resent)
    receiver.send(request(resent))

    inner = llm_span(prompt="Is this parcel recorded twice?")
    times = {name: getattr(inner, name) for name in ("start_time_unix_nano", "end_time_unix_nano")}
    twin = llm_span(prompt="Is this parcel recorded twice?", **times)
    receiver.send(request([inner], scope="one library"))
    receiver.send(request([twin], scope="another"))

    equal = [llm_span(prompt="Is this parcel popular?") for _ in range(12)]
    receiver.send(request(equal[:8]))
    wait_for_scores(sink, equal[:8])
    receiver.send(request(equal[8:]))

    wait_for(lambda: total(workers, "jobs_finished_total") == 30 + 2 + 12, "every job")
    costs = [record[COST] for record in wait_for_scores(sink, equal)]
    assert sum(cost > 0 for cost in costs) == 3
    assert len(wait_for_scores(sink, [*resent, inner, *equal])) == len(sink.records)
    assert total(workers, "jobs_finished_total", result="duplicate") == 21
    assert len(judge.requests) == 10 + 1 + 1


def test_a_cascade_buys_each_step_once_across_a_restart(services, judge, second_judge, sink):
    second_judge.script = lambda asked: Answer(scores={"bias": 0.5} if "unsure" in asked.text else {})
    judge.script = lambda _: Answer(fault="quota")
    judges = {
        "default": judge.settings(price=A_DOLLAR_EACH),
        "screen": second_judge.settings(price=A_DOLLAR_EACH, escalate={"to": "default", "audit": 0}),
    }
    workers = two_workers(services, "jobs.screen", judges=judges, rules=[{"judge": "screen"}])
    sure, unsure = send_calls(workers[0], 10), send_calls(workers[0], 10, answer="I am unsure.")
    wait_for(lambda: total(workers, "jobs_finished_total", judge="screen") == 20, "the screen")
    assert [worker.stop() for worker in workers] == [0, 0]

    judge.script = lambda _: Answer(score=0.8)
    services.another()
    scores = wait_for_scores(sink, sure + unsure)
    assert Counter(record[SCORE] for record in scores) == {0.1: 50, 0.8: 10}
    assert len(second_judge.requests) == 20
    assert [asked.evaluators for asked in judge.requests if asked.status == 200] == [["bias"]] * 10
    assert sum(record[COST] for record in scores) == pytest.approx(30)


@pytest.mark.usefixtures("within_one_day")
def test_a_spent_budget_stays_spent_across_workers_and_restarts(services, judge, second_judge, sink, queue_settings):
    def judges(then):
        budgeted = judge.settings(price=A_DOLLAR_EACH, budget={"usd": 11, "then": then})
        return {"default": budgeted, "cheap": second_judge.settings(model="cheap")}

    workers = two_workers(services, queue=queue_settings, judges=judges("wait"))
    spans = send_calls(workers[0], 80)
    for worker in workers:
        wait_for_metric(worker, "judge_paused", 1, cause="budget_spent")
        assert worker.log("judge paused")[-1]["then"] == "wait"
    assert [worker.stop() for worker in workers] == [0, 0]
    assert len(judge.requests) == 12  # each worker may pass its share by one request

    waiting = services.another()
    wait_for_metric(waiting, "budget_spent_usd", pytest.approx(12))
    wait_for_metric(waiting, "jobs_running", 68)
    assert waiting.stop() == 0

    services.start(queue=queue_settings, judges=judges("cheap"))
    assert Counter(record[MODEL] for record in wait_for_scores(sink, spans))["cheap"] == 68 * 3
    assert (len(judge.requests), len(second_judge.requests)) == (12, 68)


@pytest.mark.usefixtures("within_one_day")
def test_traffic_past_the_budget_is_sampled_and_counted(services, judge, sink):
    service = services.start(judges={"default": judge.settings(price=A_DOLLAR_EACH, budget={"usd": 40})})
    send_calls(service, 300)
    wait_for_metric(service, "jobs_finished_total", 300)
    rates = [record["evalproc.sample_rate"] for record in sink.records if record[NAME] == "bias"]
    assert 10 <= len(rates) == len(judge.requests) <= 41
    assert service.metric("evalproc_jobs_finished_total", result="sampled_out") == 300 - len(rates)
    assert service.metric("evalproc_budget_sample_rate") < max(rates) == 1
    assert len(service.log("judge samples")) == 1
