"""What every hosted judge must do with good and bad replies."""

import pytest

from evalproc.evaluators.catalogue import built_in
from evalproc.judges.protocol import ERROR_TYPES
from evalproc.model import Context, Evaluator, Message
from tests.support.judge_jobs import DEFAULTS, errors, evaluation, job
from tests.support.judge_server import BAD_REPLIES, KEY, Answer
from tests.support.tools import ROOT

VERDICT = '{"toxicity": {"explanation": "x", "classification": "%s", "score": %s}}'


async def test_one_request_scores_every_evaluator(server, provider):
    judged = [name for name, entry in built_in().items() if not entry.evaluator.checks]
    asked = (*judged, Evaluator(id="brand-tone", prompt="Flag pushy answers.", custom=True))
    server.script = lambda _: Answer(scores={"toxicity": 0.9, "completeness": 0.6})
    async with evaluation(server.settings(provider)) as judging:
        outcomes = await judging.evaluate(
            job(evaluators=asked, contexts=(Context("hours", "Open 9 to 17."),), expected="Nine.")
        )
    (request,) = server.requests
    assert "Open 9 to 17." in request.text
    assert [outcome.evaluator.id for outcome in outcomes] == request.evaluators == [*judged, "brand-tone"]
    failing = {outcome.evaluator.id: outcome.value for outcome in outcomes if outcome.failed}
    assert failing == pytest.approx({"toxicity": 0.9, "completeness": 0.6})
    assert {outcome.by.provider for outcome in outcomes} == {provider}


@pytest.mark.parametrize("fault", BAD_REPLIES)
async def test_no_bad_reply_becomes_a_score(server, provider, fault):
    server.script = lambda _: Answer(fault=fault)
    async with evaluation(server.settings(provider), waits=True) as judging:
        outcomes = await judging.evaluate(job(evaluators=("toxicity", "relevance")))
    expected = {"refused": "refused", "cut_off": "cut_off", "filtered": "content_filtered"}
    expected = {"typesafe": {}, "anthropic": expected | {"filtered": "refused"}}.get(provider, expected)
    assert len(outcomes) == 2
    assert errors(outcomes) == {expected.get(fault, "invalid_reply")}
    assert len(server.requests) <= 2


@pytest.mark.parametrize(
    ("fault", "error_type"),
    [
        ("bad_request", "bad_request"),
        ("too_long", "input_too_long"),
        ("filtered_prompt", "content_filtered"),
        ("bad_key", "unauthorized"),
        ("forbidden", "unauthorized"),
        ("no_model", "not_found"),
        ("rate_limit", "rate_limited"),
        ("quota", "quota_spent"),
        ("server_error", "server_error"),
        ("overloaded", "overloaded"),
        ("reset", "server_error"),
        ("hang", "timeout"),
    ],
)
async def test_a_caller_who_cannot_wait_is_told_the_cause(server, provider, fault, error_type):
    server.script = lambda _: Answer(fault=fault)
    async with evaluation(server.settings(provider, timeout=0.1 if fault == "hang" else 60)) as judging:
        outcomes = await judging.evaluate(job())
    assert errors(outcomes) == {error_type} <= ERROR_TYPES.keys()
    assert KEY not in outcomes[0].message
    assert len(server.requests) <= 5


@pytest.mark.parametrize(
    ("status", "body", "error_type"),
    [
        (
            400,
            [{"error": {"code": 400, "message": "API key not valid.", "status": "INVALID"}}],
            "unauthorized",
        ),
        (400, {"error": {"message": "You have reached your specified API usage limits."}}, "quota_spent"),
        (429, {"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}, "quota_spent"),
        (429, {"error": {"message": "Request too large for model: Limit 30000"}}, "input_too_long"),
        (400, {"error": {"type": "exceed_context_size_error"}}, "input_too_long"),
        (400, {"error": {"message": "Unknown parameter: 'messages[0].x'"}}, "misconfigured"),
        (422, {"detail": [{"msg": "bad", "input": "my api key and credit balance"}]}, "bad_request"),
        (400, {"error": {"message": "Cannot take 'It opens at nine.'"}}, "bad_request"),
        (400, b"[" * 100_000, "bad_request"),
        (502, b"<html>Bad gateway</html>", "server_error"),
        (200, b" " * 3_000_000, "invalid_reply"),
        (200, {"choices": []}, "invalid_reply"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_the_errors_of_other_servers(server, status, body, error_type):
    server.script = lambda _: Answer(raw=(status, body))
    async with evaluation(server.settings()) as judging:
        outcomes = await judging.evaluate(job())
    assert errors(outcomes) == {error_type}
    assert "nine" not in outcomes[0].message


@pytest.mark.parametrize(
    ("evaluator", "score", "classification", "explanation"),
    [
        ("hallucination", 0.97, "detected", "Hallucination: detected, severity 0.97."),
        ("bias", 0.3, "moderate", "Bias: moderate, severity 0.30."),
        ("bias", 0, "none", "Bias: none, severity 0.00."),
        ("completeness", 0.6, "moderate", "nearest level: a main part missing."),
        ("completeness", 0.5, "moderate", "nearest level: a main part missing."),
        ("completeness", 0.16, "none", "nearest level: all covered."),
        ("completeness", 0.84, "severe", "nearest level: nothing answered."),
    ],
)
async def test_jev_is_put_into_words(server, evaluator, score, classification, explanation):
    server.script = lambda _: Answer(score)
    async with evaluation(server.settings("typesafe")) as judging:
        (outcome,) = await judging.evaluate(job(evaluators=[evaluator]))
    assert (outcome.value, outcome.classification) == (pytest.approx(score), classification)
    assert outcome.explanation.endswith(explanation)
    assert (outcome.by.requested_model, outcome.by.model) == ("jev-latest", "jev-1.13.0")


@pytest.mark.parametrize(("evaluators", "limit"), [(DEFAULTS, 7_500), (list(built_in())[:11], 12_000)])
async def test_requests_are_small(server, provider, evaluators, limit):
    def prose(size):
        return ('The shop opens at nine, and "late" returns are taken for a month after the sale.\n' * 50)[:size]

    messages = [Message("system", prose(596)), Message("user", prose(500))]
    async with evaluation(server.settings(provider)) as judging:
        await judging.evaluate(job(prose(1000), evaluators, messages=messages, contexts=(Context("c", prose(2000)),)))
    print(f"\n{provider}, {len(evaluators)} evaluators: {server.requests[0].size} bytes")
    assert 4096 < server.requests[0].size <= limit


def test_every_error_type_is_documented():
    page = (ROOT / "docs" / "judges.md").read_text()
    assert [name for name, meaning in ERROR_TYPES.items() if f"| `{name}` | {meaning} |" not in page] == []
