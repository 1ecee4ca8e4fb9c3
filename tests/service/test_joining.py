from tests.faults.calls import (
    SCORE,
    calls,
    move_text_to_logs,
    records_of,
    retrieval_for,
    wait_for_metric,
    wait_for_scores,
    wait_until_shared,
)
from tests.support.spans import request
from tests.support.tools import wait_for


def test_pieces_meet_across_receivers_and_a_restart(services, judge, sink, kafka):
    queue = {"kafka": kafka.settings(partitions=4)}
    one = services.start(role="receiver", queue=queue, join={"wait": 120, "settle": 0.1})
    other, worker = services.another(role="receiver"), services.another(role="worker")
    wait_until_shared([one, other], "parts")

    def halves():
        """The first pieces of some calls and of others, and then their second pieces."""
        span_first, logs_first = calls(10), calls(10)
        late_logs, early_logs = move_text_to_logs(span_first), move_text_to_logs(logs_first)
        return span_first + logs_first, [request(span_first), early_logs], [late_logs, request(logs_first)]

    def waiting():
        return one.metric("evalproc_parts_waiting") + other.metric("evalproc_parts_waiting")

    for restart in (False, True):
        spans, firsts, seconds = halves()
        for piece in firsts:
            one.send(piece)
        wait_for(lambda: waiting() == 20, "the first pieces to be held")
        if restart:
            assert other.stop() == 0
            other = services.another(role="receiver")
        for piece in seconds:
            other.send(piece)
        wait_for_scores(sink, spans)
        wait_for(lambda: waiting() == 0, "the pieces to be let go")
    assert [service.stop() for service in (one, other, worker)] == [0, 0, 0]
    assert (len(judge.requests), len(sink.records)) == (40, 120)


def test_a_retrieval_that_comes_late_and_one_that_never_does(services, judge, sink):
    service = services.start(
        join={"wait": 3, "settle": 0.1},
        contexts={"found": {"from": "retrieval"}},
        rules=[{"contexts": ["found"], "evaluators": ["hallucination", "toxicity"]}],
    )
    served, unserved = calls(2)
    service.send(request([served, unserved]))
    service.send(request([retrieval_for(served, "The depot is in Leeds.")]))
    wait_for_scores(sink, [served], ["hallucination", "toxicity"])
    assert "The depot is in Leeds." in judge.requests[0].text

    wait_for_scores(sink, [unserved], ["toxicity"])
    [unscored] = [record for record in records_of(sink, [unserved]) if SCORE not in record]
    assert unscored["gen_ai.evaluation.score.label"] == "not_applicable"
    assert judge.requests[1].evaluators == ["toxicity"]
    wait_for_metric(service, "spans_queued_total", 2)
