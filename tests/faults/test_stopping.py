import pytest

from tests.faults.calls import (
    ENDLESS_DRAIN,
    calls,
    move_text_to_logs,
    send_calls,
    wait_for_metric,
    wait_for_scores,
    wait_until_shared,
)
from tests.support.judge_server import Answer
from tests.support.spans import request
from tests.support.tools import wait_for


def test_a_drain_finishes_the_requests_in_flight_and_starts_no_others(services, judge, sink):
    judge.script = lambda _: Answer(delay=2)
    service = services.start(judges={"default": judge.settings(max_concurrency=5)})
    spans = send_calls(service, 30)
    wait_for(lambda: judge.in_flight == 5, "requests in flight")
    assert service.stop() == 0
    assert (len(judge.requests), len(sink.records)) == (5, 15)

    judge.script = None
    services.another()
    wait_for_scores(sink, spans)
    assert len(judge.requests) == 30


def test_a_rebalance_abandons_no_request_that_it_could_wait_for(services, judge, sink, queue_settings):
    judge.script = lambda _: Answer(delay=1.5)
    first = services.start(queue=queue_settings, judges={"default": judge.settings(max_concurrency=8)})
    spans = send_calls(first, 70)
    wait_for(lambda: judge.in_flight, "requests in flight")
    wait_until_shared([first, services.another(role="worker")])
    judge.script = None
    wait_for_scores(sink, spans)
    assert len(judge.requests) == 70


@pytest.mark.parametrize("cause", ["quota_spent", "budget_spent"])
def test_a_paused_judge_is_not_waited_for(services, judge, cause):
    judge.script = lambda _: Answer(fault="quota") if cause == "quota_spent" else None
    budgeted = judge.settings(price={"input": 1000}, budget={"usd": 0.5, "then": "wait"})
    service = services.start(worker=ENDLESS_DRAIN, judges={"default": budgeted})
    send_calls(service, 10)
    wait_for_metric(service, "judge_paused", 1, cause=cause)
    assert service.stop() == 0
    assert service.backlog("jobs.default") == 10 - (cause == "budget_spent")


@pytest.mark.parametrize(("drain_timeout", "signals"), [(0.2, 1), (3600, 2)])
def test_the_deadline_or_a_second_signal_ends_a_drain(services, judge, drain_timeout, signals):
    judge.script = lambda _: Answer(fault="hang")
    service = services.start(worker={"drain_timeout": drain_timeout})
    send_calls(service, 5)
    wait_for(lambda: judge.in_flight == 5, "requests in flight")
    service.process.terminate()
    if signals == 2:
        service.wait_for_log("stopping")
        assert service.probe("/readyz").text == "stopping\n"
        service.process.terminate()
    assert service.process.wait(60) == 0
    assert service.backlog("jobs.default") == 5


def test_a_kill_loses_neither_jobs_in_hand_nor_pieces_that_wait(services, judge, sink, queue_settings):
    judge.script = lambda _: Answer(fault="hang")
    service = services.start(queue=queue_settings, join={"wait": 120, "settle": 0.1})
    whole, log_borne = send_calls(service, 20), calls(5)
    late_logs = move_text_to_logs(log_borne)
    service.send(request(log_borne))
    wait_for(lambda: judge.in_flight == 20, "requests in flight")
    wait_for_metric(service, "parts_waiting", 5)
    service.kill()

    judge.script = None
    services.another().send(late_logs)
    wait_for_scores(sink, whole + log_borne)
    assert len(judge.requests) == 20 + 25
