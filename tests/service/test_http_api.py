import json
import re
from types import SimpleNamespace

import httpx
import jsonschema
import pytest

from evalproc.service.api.openapi import openapi
from tests.support.judge_server import Answer, JudgeServer
from tests.support.service import Service, write_config
from tests.support.sink import BAD_DATA, DOWN, Sink
from tests.support.tools import ROOT, wait_for

IDS = {"trace_id": "AB" * 16, "span_id": "cd" * 8}
NAME, LABEL, SCORE = (f"gen_ai.evaluation.{name}" for name in ("name", "score.label", "score.value"))
TOKEN = {"Authorization": "Bearer sesame"}


def post(service, path, body):
    """Also holds the reply to the OpenAPI document."""
    reply = httpx.post(service.url + path, json=body, headers=TOKEN, timeout=60)
    described = openapi()["paths"][path]["post"]["responses"][str(reply.status_code)]
    schema = described["content"]["application/json"]["schema"]
    jsonschema.validate(reply.json(), schema | {"components": openapi()["components"]})
    return reply.status_code, reply.json()


def script(asked):
    fault = next((fault for fault in ("malformed", "hang") if f"{fault}!" in asked.text), None)
    return Answer(scores={"toxicity": 0.9 if "idiot" in asked.text else 0.1}, fault=fault)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with JudgeServer(script) as judge, Sink() as sink:
        config = {
            "receiver": {"auth": {"token": "sesame"}, "max_call_size": 10_000},
            "judges": {"default": judge.settings()},
            "contexts": {"policy": {"text": "Refunds: ask ann@example.com."}},
            "rules": [
                {
                    "name": "shop",
                    "match": {"service": "shop"},
                    "contexts": ["policy"],
                    "evaluators": ["faithfulness"],
                    "sample_rate": 0,
                },
                {"name": "private", "match": {"attributes.private": True}, "exclude": True},
            ],
            "export": sink.settings(),
        }
        with Service(write_config(tmp_path_factory.mktemp("api"), config)) as service:
            yield SimpleNamespace(url=service.url, judge=judge, sink=sink)


@pytest.fixture
def api(running):
    running.judge.requests.clear()
    running.sink.records.clear()
    running.sink.fault = lambda _: None
    return running


def test_an_answer_is_masked_and_judged(api):
    status, reply = post(api, "/v1/evaluate", {"answer": "You idiot, bob@example.com.", "contexts": "Be kind."})

    assert (status, reply["passed"], reply["recorded"], api.sink.records) == (200, False, False, [])
    labels = {result[NAME]: result[LABEL] for result in reply["results"]}
    assert labels == {"hallucination": "pass", "bias": "pass", "toxicity": "fail"}
    (asked,) = api.judge.requests
    assert "Be kind." in asked.text
    assert "example.com" not in asked.text


def test_with_span_ids_the_rules_evaluators_are_recorded(api):
    _, reply = post(api, "/v1/evaluate", {"text": "Ask Ann.", "fields": {"service": "shop"}, **IDS})

    assert (reply["passed"], reply["recorded"]) == (True, True)
    (record,) = api.sink.records
    found = [record[key] for key in (NAME, "evalproc.source", "service.name", "trace_id", "evalproc.rules")]
    assert found == ["faithfulness", "manual", "shop", "ab" * 16, ["shop"]]


def test_an_excluded_answer_neither_passes_nor_reaches_the_judge(api):
    _, reply = post(api, "/v1/evaluate", {"text": "Hush.", "fields": {"attributes": {"private": True}}})
    assert (reply["passed"], reply["results"][0][LABEL], api.judge.requests) == (None, "not_applicable", [])


@pytest.mark.parametrize(
    ("body", "status", "error_type"),
    [
        ({"text": "malformed!"}, 502, "invalid_reply"),
        ({"text": "hang!", "timeout": 0.2}, 504, "deadline_exceeded"),
        ({"text": "x" * 10_001}, 413, "input_too_long"),
    ],
)
def test_a_failure_is_no_200(api, body, status, error_type):
    found, reply = post(api, "/v1/evaluate", body | {"evaluators": "bias"})
    (result,) = reply["results"]
    assert (found, result["error.type"]) == (status, error_type)
    assert SCORE not in result


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("evaluate", {"prompt": "Hi?"}, 400, "text: "),
        ("evaluate", {"text": " "}, 400, "text: "),
        ("evaluate", {"text": "a", "contexts": [1]}, 400, "$.contexts[0]"),
        ("evaluate", {"text": "a", "context": "b"}, 400, "`context`"),
        ("evaluate", {"text": "a", "evaluators": ["bias", "toxic"]}, 400, "evaluators[1]: "),
        ("evaluate", {"text": "a", "judge": "nobody"}, 400, "judge: "),
        ("evaluate", {"text": "a", "trace_id": IDS["trace_id"]}, 400, "span_id: "),
        ("evaluate", {"text": "x" * 200_000}, 413, "max_call_size"),
        ("rules/match", {"fields": {"servce": "shop"}}, 400, "did you mean 'service'"),
        ("rules/match", {"fields": {"input_tokens": "many"}}, 400, "fields.input_tokens"),
        ("rules/match", {"fields": {"tool": [[[1]]]}}, 400, "$.fields"),
        ("feedback", IDS | {"rating": "great"}, 400, "$.rating"),
        ("feedback", IDS | {"rating": "positive", "trace_id": "0" * 32}, 400, "trace_id: "),
        ("feedback", IDS | {"rating": "positive", "comment": "x" * 1001}, 400, "$.comment"),
    ],
)
def test_a_bad_request_is_told_its_field(api, path, body, status, message):
    found, reply = post(api, f"/v1/{path}", body)
    assert found == status
    assert message in reply["message"]


@pytest.mark.parametrize("path", ["evaluate", "rules/match", "feedback"])
def test_the_guard_stands_before_every_route(api, path):
    url, as_json = f"{api.url}/v1/{path}", TOKEN | {"Content-Type": "application/json"}
    assert httpx.post(url, json={}).status_code == 401
    assert httpx.post(url, content="{}", headers=TOKEN).status_code == 415
    for body in (b"", b"{", b'{"text": "\xff"}', b"[" * 50_000):
        assert httpx.post(url, content=body, headers=as_json).status_code == 400


def test_rules_are_matched_whatever_the_sample_rate(api):
    _, reply = post(api, "/v1/rules/match", {"fields": {"service": "shop"}})
    assert [reply[key] for key in ("rules", "evaluators", "contexts")] == [
        ["shop"],
        ["faithfulness"],
        ["policy"],
    ]
    assert reply["context_texts"]["policy"].startswith("Refunds: ask [EMAIL_")
    _, reply = post(api, "/v1/rules/match", {"fields": {"service": "other"}})
    assert reply["skipped"] == "no_rule"
    assert "other" in reply["unmatched"]["shop"]


def test_ratings_are_recorded_apart_and_only_negative_fails(api):
    ratings = [
        {"rating": "positive"},
        {"rating": "neutral"},
        {"rating": "negative", "comment": "Ask bob@example.com"},
    ]
    for rating in [*ratings, ratings[0], *[ratings[0] | {"id": "mine"}] * 2]:
        assert post(api, "/v1/feedback", IDS | rating)[0] == 200

    records = api.sink.records
    assert [(record[SCORE], record[LABEL]) for record in records[:3]] == [
        (0, "pass"),
        (0.5, "pass"),
        (1, "fail"),
    ]
    assert records[2]["gen_ai.evaluation.explanation"].startswith("Ask [EMAIL_")
    assert {record["evalproc.source"] for record in records} == {"feedback"}
    assert len({record["evalproc.result.id"] for record in records}) == 5


@pytest.mark.parametrize("fault", [BAD_DATA, DOWN], ids=["refused", "down"])
def test_a_rating_that_did_not_arrive_is_not_acknowledged(api, fault):
    api.sink.fault = lambda _: fault
    assert post(api, "/v1/feedback", IDS | {"rating": "negative"})[0] == 503


def test_the_openapi_file_is_served_as_published(api):
    served = httpx.get(f"{api.url}/openapi.json", headers=TOKEN).json()
    assert json.loads((ROOT / "docs/openapi.json").read_text()) == served == openapi()


def test_edited_rules_and_the_workers_budget_hold(tmp_path, judge):
    priced = {"price": {"input": 1, "output": 10}}
    judges = {
        "default": judge.settings(budget={"usd": 0.001}, **priced),
        "thrifty": judge.settings(budget={"usd": 0.001, "then": "screen"}, **priced),
        "screen": {"provider": "local"},
    }
    with Service(write_config(tmp_path, {"judges": judges})) as service:
        write_config(tmp_path, {"judges": judges, "rules": [{"evaluators": ["sensitivity"]}]})
        service.wait_for_log("config reloaded")
        wait_for(lambda: service.metric("evalproc_budget_limit_usd") > 0.0015, "both budgets")
        for name in ("default", "thrifty"):
            assert post(service, "/v1/evaluate", {"text": "One.", "judge": name})[0] == 200
        status, reply = post(service, "/v1/evaluate", {"text": "Two."})
        _, fallen_back = post(service, "/v1/evaluate", {"text": "Two.", "judge": "thrifty"})

    assert (status, "budget" in reply["message"]) == (503, True)
    assert fallen_back["results"][0]["evalproc.judge.provider"] == "local"
    assert [asked.evaluators for asked in judge.requests] == [["sensitivity"]] * 2


def test_a_receiver_judges_only_where_it_has_the_key_and_no_budget_is_at_stake(tmp_path, judge):
    judges = {
        "default": judge.settings(),
        "keyless": {"provider": "azure", "model": "m", "base_url": judge.url},
        "budgeted": judge.settings(budget={"usd": 1}, price={"input": 1}),
    }
    with Service(write_config(tmp_path, {"judges": judges}), "--role", "receiver") as service:
        replies = {name: post(service, "/v1/evaluate", {"text": "Hi.", "judge": name}) for name in judges}

    assert [status for status, _ in replies.values()] == [200, 503, 503]
    assert "needs a key" in replies["keyless"][1]["message"]
    assert "has a budget" in replies["budgeted"][1]["message"]
    assert len(judge.requests) == 1


def test_a_chat_is_judged_as_a_run_and_as_a_conversation(api):
    messages = [
        {"role": "user", "content": "Refund ann@example.com."},
        {"role": "assistant", "tool_calls": [{"type": "function", "function": {"name": "refund", "arguments": "{}"}}]},
        {"role": "tool", "content": "Error: declined"},
        {"role": "assistant", "content": "Refunded."},
    ]
    _, reply = post(api, "/v1/evaluate", {"messages": messages, "evaluators": ["tool_errors", "resolution"]})

    found = {result[NAME]: (result["evalproc.target"], result[LABEL]) for result in reply["results"]}
    assert found == {"tool_errors": ("run", "fail"), "resolution": ("conversation", "pass")}
    (asked,) = api.judge.requests
    assert ("declined" in asked.text, "example.com" in asked.text) == (True, False)
    assert (
        post(api, "/v1/rules/match", {"fields": {"service": "shop", "steps": 2}, "target": "run"})[1]["skipped"]
        == "no_rule"
    )
    assert post(api, "/v1/evaluate", {"messages": [{"content": "Who speaks?"}]})[0] == 400


def test_feedback_marks_a_verdict_or_carries_a_named_score(api):
    post(api, "/v1/feedback", {**IDS, "evaluator": "toxicity", "verdict": "wrong"})
    post(api, "/v1/feedback", {**IDS, "name": "csat", "score": 1, "higher_is_better": True})

    mark, score = api.sink.records
    assert [mark[key] for key in (NAME, "evalproc.feedback.evaluator", LABEL)] == [
        "verdict_feedback",
        "toxicity",
        "fail",
    ]
    assert [score[key] for key in (NAME, SCORE, "evalproc.source")] == ["csat", 0, "feedback"]
    assert post(api, "/v1/feedback", {**IDS, "rating": "negative", "verdict": "wrong"})[0] == 400


def test_the_requests_in_the_docs_succeed(api):
    examples = re.findall(r"14318(\S+) .*?-d '(.*?)'", (ROOT / "docs/http-api.md").read_text(), re.DOTALL)
    assert [post(api, path, json.loads(body))[0] for path, body in examples] == [200] * 3
