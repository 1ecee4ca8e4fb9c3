from tests.faults.calls import ENDLESS_DRAIN, SCORE, records_of, send_calls, wait_for_metric, wait_for_scores
from tests.support.judge_server import Answer
from tests.support.sink import BAD_DATA, DOWN, THROTTLED
from tests.support.tools import wait_for


def test_scores_wait_out_an_outage(services, judge, sink):
    service = services.start()
    for refusal in (DOWN, THROTTLED):
        sink.fault = lambda _, refusal=refusal: refusal
        spans = send_calls(service, 10)
        wait_for_metric(service, "sink_down", 1)
        assert service.probe("/readyz").status_code == 200
        sink.fault = lambda _: None
        wait_for_scores(sink, spans)
        wait_for_metric(service, "sink_down", 0)
    assert len(judge.requests) == 20


def test_scores_that_wait_outlive_their_worker(services, judge, sink):
    judge.script = lambda _: Answer(score=0.7)
    sink.fault = lambda _: DOWN
    service = services.start(worker=ENDLESS_DRAIN)
    spans = send_calls(service, 20)
    wait_for_metric(service, "judge_requests_total", 20, result="ok")
    assert service.stop() == 0

    sink.fault = lambda _: None
    services.another()
    assert {record[SCORE] for record in wait_for_scores(sink, spans)} == {0.7}
    assert len(judge.requests) == 20


def test_scores_that_wait_move_with_their_partition(services, judge, sink, queue_settings):
    sink.fault = lambda _: DOWN
    first = services.start(queue=queue_settings)
    spans = send_calls(first, 40)
    wait_for_metric(first, "judge_requests_total", 40, result="ok")
    second = services.another(role="worker")
    wait_for(lambda: second.metric("evalproc_jobs_running"), "the new worker to take jobs")
    sink.fault = lambda _: None
    wait_for_scores(sink, spans)
    assert len(judge.requests) == 40


def test_rejected_scores_are_kept_and_replayed_for_free(services, judge, sink):
    judge.script = lambda _: Answer(score=0.7)
    sink.fault = lambda records: BAD_DATA if any(record.get("tenant") for record in records) else None
    service = services.start(export=sink.settings() | {"attributes": ["tenant"]})
    rejected = send_calls(service, 2, attributes={"tenant": "unwelcome"})
    wait_for_scores(sink, send_calls(service, 10))
    wait_for_metric(service, "dead_letters_total", 2, reason="sink_rejected")
    assert records_of(sink, rejected) == []

    sink.fault = lambda _: None
    assert service.queue("replay")[0]["replayed"] == 2
    assert {record[SCORE] for record in wait_for_scores(sink, rejected)} == {0.7}
    assert len(judge.requests) == 12
