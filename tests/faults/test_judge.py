from functools import partial

import httpx
import pytest

from evalproc.config.queue import QueueSettings
from evalproc.queue import open_queue
from evalproc.queue.protocol import PARTS, Envelope
from tests.faults.calls import SCORE, records_of, send_calls, wait_for_metric, wait_for_scores
from tests.support.judge_server import Answer, JudgeServer
from tests.support.service import after
from tests.support.tools import wait_for

QUICK_RETRIES = after("from evalproc.judges.limits import gate; gate.FIRST_WAIT = gate.LONGEST_WAIT = 0.02")
OUTAGES = {
    "unreachable": None,
    "rate_limited": Answer(fault="rate_limit", retry_after=0.05),
    "quota_spent": Answer(fault="quota"),
    "unauthorized": Answer(fault="bad_key"),
    "server_error": Answer(fault="server_error"),
}


def outlasts_two_jobs_attempts(service, cause):
    return service.metric("evalproc_judge_requests_total", result=cause) > 2 * 5


def test_each_outage_pauses_one_judge_and_nothing_else(services, judge, sink):
    with JudgeServer() as other:
        service = services.start(
            launcher=QUICK_RETRIES,
            judges={"default": judge.settings("openai"), "other": other.settings("openai")},
            rules=[
                {"match": {"attributes.for": "other"}, "judge": "other"},
                {"match": {"attributes.for": {"exists": False}}},
            ],
        )
        for number, (cause, answer) in enumerate(OUTAGES.items(), 1):
            judge.script = lambda _, answer=answer: answer
            if not answer:
                judge.stop()
            waiting = send_calls(service, 2)
            wait_for_metric(service, "judge_paused", 1, judge="default", cause=cause)
            assert service.log("judge paused")[-1]["cause"] == cause

            wait_for(partial(outlasts_two_jobs_attempts, service, cause), "more refusals")
            waiting += send_calls(service, 5)
            wait_for_scores(sink, send_calls(service, 5, attributes={"for": "other"}))
            assert service.probe("/readyz").status_code == service.probe("/healthz").status_code == 200
            assert records_of(sink, waiting) == []

            judge.script = None
            if not answer:
                judge.start()
            wait_for_scores(sink, waiting)
            assert service.wait_for_log("judge resumed", number)["judge"] == "default"
            assert service.metric("evalproc_judge_paused") == 0
    assert all(SCORE in record for record in sink.records)
    assert service.metric("evalproc_dead_letters_total") == 0


def test_an_unusable_reply_is_an_error_until_a_replay_makes_it_a_score(services, judge, sink, queue_settings):
    judge.script = lambda asked: Answer(text=f"As for {asked.text}, I would say it is fine.")
    service = services.start(queue=queue_settings)
    spans = send_calls(service, 2)
    wait_for_metric(service, "jobs_finished_total", 2, result="dead")
    assert [(record["error.type"], SCORE in record) for record in sink.records] == [("invalid_reply", False)] * 6
    letters = service.queue("dead")
    assert {(letter["span_id"], letter["reason"]) for letter in letters} == {
        (span.span_id.hex(), "invalid_reply") for span in spans
    }
    assert "parcel" not in str([sink.records, letters])

    judge.script = None
    assert service.queue("replay")[0]["replayed"] == 2
    wait_for_scores(sink, spans)
    assert service.backlog("dead") == 0


@pytest.fixture
def one_partition(queue_settings, tmp_path):
    """Where the backend allows it, so that every message is behind the bad one."""
    if "kafka" in queue_settings:
        return {"kafka": queue_settings["kafka"] | {"partitions": 1}}
    return {"sqlite": {"path": tmp_path / "queue.db"}}


async def test_poison_and_undecodable_messages_hold_up_nothing(services, judge, sink, one_partition):
    judge.script = lambda asked: Answer(fault="server_error") if "poison" in asked.text else None
    service = services.start(queue=one_partition, launcher=QUICK_RETRIES)
    queue = open_queue(QueueSettings.model_validate(one_partition))
    await queue.put([Envelope(lane, b"key", b"\xff parcel") for lane in ("jobs.default", PARTS)])
    await queue.close()
    poison = send_calls(service, 1, answer="poison")

    def others_succeed_until_it_fails():
        wait_for_scores(sink, send_calls(service, 3))
        return records_of(sink, poison)

    errors = wait_for(others_succeed_until_it_fails, "the poison job to fail")
    assert [record["error.type"] for record in errors] == ["server_error"] * 3
    wait_for_metric(service, "dead_letters_total", 3)
    assert sorted((letter["lane"], letter["reason"]) for letter in service.queue("dead")) == [
        ("jobs.default", "server_error"),
        ("jobs.default", "undecodable"),
        ("parts", "undecodable"),
    ]
    wait_for(lambda: service.backlog("jobs.default") == 0, "the lane to pass them")


def test_a_fallback_answers_while_the_judge_is_down_and_callers_are_not_kept_waiting(services, judge, sink):
    judge.script = lambda _: Answer(fault="quota")
    with JudgeServer() as spare:
        judges = {
            "default": judge.settings(fallback={"to": "spare", "after": "1s"}),
            "spare": spare.settings(),
            "alone": judge.settings(),
        }
        service = services.start(launcher=QUICK_RETRIES, judges=judges)
        scores = wait_for_scores(sink, send_calls(service, 5))
        assert {record["evalproc.judge.name"] for record in scores} == {"spare"}
        assert [(line["to"], line["cause"]) for line in service.log("judge falls back")] == [("spare", "quota_spent")]
        assert service.metric("evalproc_jobs_fallen_back_total", judge="default") == 5

        def evaluate(name):
            asked = {"text": "It opens at nine.", "prompt": "When?", "judge": name, "timeout": 120}
            return httpx.post(f"{service.url}/v1/evaluate", json=asked, timeout=150)

        assert evaluate("default").status_code == 200
        assert "quota_spent" in (failed := evaluate("alone")).text
        assert failed.status_code in (502, 503)
