"""The operations panels and the alerts, in a real Prometheus that scrapes a receiver and a worker."""

import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import yaml

from tests.deploy.grafana import grafana
from tests.support.judge_server import Answer, JudgeServer
from tests.support.prometheus import Prometheus
from tests.support.service import Service, write_config
from tests.support.sink import DOWN, Sink
from tests.support.spans import llm_span, request, span
from tests.support.tools import ROOT, wait_for

(GROUP,) = yaml.safe_load((ROOT / "deploy" / "prometheus" / "alerts.yaml").read_text())["groups"]
HOUR = 3600
# 60 good answers and 30 cached ones, 60 old rude ones, 60 fresh rude ones, and the 2 that come first.
SCORES, PAID = 212, 182


def config(judge, locked, sink):
    priced = {"price": {"input": 1, "output": 0}, "budget": {"usd": 0.2, "then": "wait"}}  # $0.001 a request
    return {
        "worker": {"http": "127.0.0.1:0"},
        "judges": {"default": judge.settings("openai") | priced, "locked": locked.settings("openai")},
        "rules": [
            {"name": "shop", "match": {"service": "shop"}, "evaluators": ["toxicity"]},
            {"name": "bank", "match": {"service": "bank"}, "evaluators": ["toxicity"], "judge": "locked"},
            {"name": "private", "match": {"service": "private"}, "exclude": True},
        ],
        "export": sink.settings(),
    }


def script():
    throttle = iter([True])

    def answer(asked):
        if "throttle" in asked.text and next(throttle, False):
            return Answer(fault="rate_limit", retry_after=0.1)
        return Answer(fault="bad_request") if "broken" in asked.text else Answer(0.9 * ("rude" in asked.text))

    return answer


def calls(text, count, age=0):
    end = time.time_ns() - age * 10**9
    return [llm_span(f"{text} {at}", start_time_unix_nano=end - 1, end_time_unix_nano=end) for at in range(count)]


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """Sends the traffic, and notes the time after each part of it."""
    folder = tmp_path_factory.mktemp("story")
    with ExitStack() as stack:
        judge, locked, sink = map(stack.enter_context, (JudgeServer(), JudgeServer(), Sink()))
        judge.script, locked.script = script(), lambda asked: Answer(fault="bad_key")
        file = write_config(folder, config(judge, locked, sink))
        receiver, worker = (stack.enter_context(Service(file, "--role", it)) for it in ("receiver", "worker"))
        prometheus = stack.enter_context(Prometheus(folder / "prometheus", receiver.url, worker.url))

        def judged(spans):
            receiver.send(request(spans))
            queued = receiver.metric("evalproc_jobs_queued_total", judge="default")
            wait_for(lambda: worker.metric("evalproc_jobs_finished_total") == queued, "the scores")
            return prometheus.catch_up()

        def both_report(size, lane):
            services = (receiver, worker)
            wait_for(lambda: {it.metric("evalproc_queue_backlog", lane=lane) for it in services} == {size}, lane)

        at = SimpleNamespace(idle=prometheus.catch_up())
        receiver.send(request([*calls("secret", 7), *[span() for _ in range(400)]], "private"))
        at.excluded = prometheus.catch_up()
        at.waiting_since = time.time()
        receiver.send(request(calls("balance", 3), "bank"))
        wait_for(lambda: worker.metric("evalproc_judge_paused", judge="locked"), "the pause")
        at.unscored = prometheus.catch_up()
        judged(calls("throttle", 1) + calls("old", 1, age=HOUR))
        judged(calls("fine", 60))
        at.good = judged(calls("fine", 30))
        at.drained = judged(calls("old and rude", 60, age=HOUR))
        judged(calls("rude", 60) + calls("broken", 2))
        for size, lane in ((2, "dead"), (3, "jobs.locked"), (0, "jobs.default")):
            both_report(size, lane)
        at.end = prometheus.catch_up()
        sink.fault = lambda records: DOWN
        receiver.send(request(calls("fine", 1)))
        wait_for(lambda: worker.metric("evalproc_sink_down"), "the outage")
        at.sink_down = prometheus.catch_up()
        yield prometheus, at


def about(count):
    """Prometheus stretches a rise from the last scrape to the end of the range."""
    return pytest.approx(count * 1.07, rel=0.07 / 1.07 + 1e-9)


def per_second(count):
    return about(count / HOUR)


def shown(prometheus, at, **chosen):
    panels = grafana.queries("operations", **chosen).items()
    return {title: [prometheus.query(query, at) for query in queries] for title, queries in panels}


def test_every_panel_shows_what_the_traffic_implies(story):
    prometheus, at = story
    panels = shown(prometheus, at.end)
    age = pytest.approx(at.end - at.waiting_since - 3, abs=4)  # it is looked up every 5 seconds
    refused = panels["Judge requests"][0].pop("locked unauthorized", 0)
    assert refused * HOUR < 30
    median, slowest = (panels["Judge latency"].pop(0)["default"] for _ in range(2))
    assert 0 < median <= slowest < at.end - at.idle
    running, limits = (panels["Concurrency"].pop(0) for _ in range(2))
    assert running == {"default": 0, "locked": 3}
    assert 1 <= limits["default"] <= 256
    assert panels["Judge tokens"].pop()["default input"] == per_second(PAID * 1000)
    queued = SCORES + 2 + 3
    finished = {"done": per_second(SCORES), "dead": per_second(2), "duplicate": 0, "sampled_out": 0, "expired": 0}
    assert {title: values for title, values in panels.items() if values} == {
        "Spans received": [{"": about(queued + 407)}],
        "Model calls": [{"": about(queued + 7)}],
        "Calls queued": [{"": about(queued)}],
        "Jobs done": [{"": about(SCORES)}],
        "Scores": [{"": about(SCORES)}],
        "Errors": [{"": about(2)}],
        "Skipped spans by reason": [{"not_a_call": about(400), "excluded": about(7)}],
        "Flow": [{"": per_second(queued + 7)}, {"": per_second(queued)}, finished, {"": 0}],
        "Evaluated": [{"answer": per_second(SCORES), "tool_calls": 0, "run": 0, "conversation": 0}],
        "Backlog": [{"": 3}],
        "Oldest waiting": [{"": age}],
        "Dead letters": [{"": 2}],
        "Jobs lost": [{"": 0}],
        "Sinks down": [{"": 0}],
        "Judges paused": [{"": 1}],
        "Backlog by lane": [{"jobs.default": 0, "jobs.locked": 3, "parts": 0}],
        "Backlog age": [{"jobs.default": 0, "jobs.locked": age, "parts": 0}],
        "Dead letters by reason": [{"bad_request": 2}],
        "Judge requests": [
            {
                "default ok": per_second(PAID),
                "default rate_limited": per_second(1),
                "default bad_request": per_second(2),
            }
        ],
        "Throttling": [{"default": pytest.approx(1 / (PAID + 3), rel=0.02), "locked": 0}],
        "Pauses": [{"unauthorized locked": 1, "rate_limited default": 0}],
        "Cache hits": [{"default": pytest.approx(30 / (SCORES + 2)), "locked": 0}],
        "Budget spent": [{"default": pytest.approx(PAID * 0.001 / 0.2)}],
        "Fallbacks": [{"default": 0, "locked": 0}],
        "Open traces and sessions": [{}],
        "Runs and conversations closed": [{}],
        "Share paid for": [{}],
        "Judge cost": [{"default": about(PAID * 0.001), "locked": 0}],
        # The first fresh score and the first old one make their series, and so show no rise.
        "Scores by evaluator": [{"toxicity": per_second(SCORES - 2)}],
    }


def test_an_idle_service_shows_zeros_and_not_blanks(story):
    prometheus, at = story
    panels = shown(prometheus, at.idle)
    tiles = [panel["title"] for panel in grafana.load("operations")["panels"] if panel["type"] == "stat"]
    assert [panels[title] for title in tiles] == [[{"": 0}]] * 12


def test_the_variables_narrow_the_panels(story):
    prometheus, at = story
    panels = shown(prometheus, at.end, judge=["locked", 'a."b\\'], service="sho.")
    assert panels["Jobs done"] == [{"": 0}]
    assert panels["Judge cost"] == [{"locked": 0}]
    assert panels["Scores by evaluator"] == [{}]


def test_each_alert_holds_when_the_traffic_implies_it(story):
    prometheus, at = story

    def holding(when):
        """With the last 30 minutes shrunk to the time since the good answers, and any wait counted as long."""
        recent = f"{max(round((when - at.good) * 1000), 1)}ms"
        rules = {it["alert"]: it["expr"].replace("30m", recent).replace("> 900", "> 0") for it in GROUP["rules"]}
        found = {name.removeprefix("Evalproc"): prometheus.query(rule, when) for name, rule in rules.items()}
        return {name: list(series) for name, series in found.items() if series}

    assert holding(at.idle) == holding(at.excluded) == {}
    assert holding(at.unscored).keys() - {"BacklogOld"} == {"NothingScored", "JudgeFailing"}
    assert holding(at.drained).keys() - {"BacklogOld"} == {"JudgeFailing"}
    assert holding(at.end) == {
        "PassRateDropped": ["toxicity shop"],
        "BacklogOld": ["jobs.locked"],
        "JudgeFailing": ["locked"],
        "BudgetNearlySpent": ["default"],
        "DeadLetters": [""],
    }
    assert "SinkDown" in holding(at.sink_down)
