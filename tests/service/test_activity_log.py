from tests.faults.calls import calls, send_calls, wait_for_scores
from tests.support.judge_server import Answer
from tests.support.spans import request, span
from tests.support.tools import wait_for


def test_the_summary_explains_what_was_and_was_not_judged(services, judge, sink):
    judge.script = lambda asked: Answer(fault="refused" if "odd" in asked.text else None, scores={"bias": 0.9})
    service = services.start(rules=[{"match": {"service": "shop"}}], log={"summary_interval": 0.2})

    def latest(key):
        return wait_for(lambda: [line for line in service.log("summary") if line.get(key)], key)[-1]

    service.send(request([*calls(2), span()], service="blog"))
    line = latest("received")
    assert (line["received"], line["queued"], line["skipped"]) == (3, 0, {"no_rule": 2, "not_a_call": 1})
    assert "rule" in line["advice"]

    wait_for_scores(sink, send_calls(service, 4))
    send_calls(service, 1, answer="How odd.")
    latest("failed")
    totals = {"received": 8, "queued": 5, "scored": 12, "flagged": 4, "failed": 3}
    assert {key: sum(line[key] for line in service.log("summary")) for key in totals} == totals

    judge.script = lambda _: Answer(fault="bad_key")
    send_calls(service, 1)
    assert latest("paused")["paused"] == {"default": "unauthorized"}
