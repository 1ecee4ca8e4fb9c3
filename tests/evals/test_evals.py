import asyncio
import json
import os
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from openai.types.chat import ChatCompletionMessage
from opentelemetry.sdk.trace import TracerProvider
from pydantic import SecretStr

import evalproc
from evalproc import evals
from tests.support.judge_server import Answer
from tests.support.service import write_config
from tests.support.tools import ROOT


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (evals.Hallucination, "hallucination"),
        (evals.BiasDetector, "bias_detection"),
        (evals.ToxicityDetector, "toxicity_detection"),
    ],
)
def test_a_result_is_a_dict_with_attributes(judge, kind, name):
    judge.script = lambda _: Answer(score=0.7)
    detector = kind("OpenAI", judge.key, "gpt-4o-mini", f"{judge.url}/v1", {"odd": "strange"}, 0.6)
    result = detector.measure("Who?", ["Ask ann@example.com."], "Me.")

    assert json.loads(json.dumps(result)) == result == result.model_dump() == pickle.loads(pickle.dumps(result))
    assert list(result) == ["score", "evaluation", "classification", "explanation", "verdict"]
    assert (result.score, result.evaluation, result["verdict"]) == (0.7, name, "yes")
    (asked,) = judge.requests
    assert "odd (strange)" in json.dumps(asked.body)
    assert "Ask [EMAIL_" in asked.text


def test_the_older_order_of_arguments_keeps_its_threshold(judge):
    judge.script = lambda _: Answer(score=0.7)
    detector = evals.Hallucination("openai", judge.key, None, f"{judge.url}/v1", None, True, 0.7)
    assert detector.measure(text="Me.").verdict == "no"


@pytest.mark.parametrize(("bias", "expected"), [(0.8, "bias_detection"), (0, "none")])
def test_all_asks_once_and_returns_the_highest_risk(judge, openai, emitted, bias, expected):
    judge.script = lambda _: Answer(score=0, scores={"bias": bias, "toxicity": bias * 0.8})
    result = evals.All(**openai).measure(text="Hm.")
    assert (result.evaluation, result.score, len(judge.requests), len(emitted())) == (expected, bias, 1, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"provider": "opnai"}, "did you mean 'openai'"),
        ({"base_url": "http://127.0.0.1:9"}, "OPENAI_API_KEY"),
        ({"provider": "huggingface", "model": "a/b"}, "cannot judge bias"),
        ({"api_key": "k", "base_url": "http://127.0.0.1:9", "threshold_score": 5}, "threshold"),
    ],
)
def test_a_mistake_is_a_value_error(arguments, message):
    with pytest.raises(ValueError, match=message):
        evals.BiasDetector(**arguments)


@pytest.mark.parametrize(("provider", "path"), [("openai", "/v1"), ("anthropic", "")])
def test_the_only_key_in_the_environment_chooses_the_provider(judge, monkeypatch, provider, path):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", judge.key)
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", judge.url + path)
    before = dict(os.environ)
    evals.All(base_url=judge.url + path).measure(text="Hello.")
    evals.All(api_key="another", base_url=judge.url)
    assert [asked.provider for asked in judge.requests] == [provider]
    assert dict(os.environ) == before


@pytest.mark.parametrize(("fault", "error_type"), [("partial", "invalid_reply"), ("bad_key", "unauthorized")])
def test_a_failure_raises_and_emits_no_score(judge, openai, emitted, fault, error_type):
    judge.script = lambda _: Answer(fault=fault)
    with pytest.raises(evals.EvaluationError) as raised:
        evals.ToxicityDetector(**openai).measure(text="Hello.")

    (record,) = emitted()
    assert raised.value.error_type == json.loads(record.body)["error.type"] == error_type
    assert record.severity_text == "ERROR"
    assert "gen_ai.evaluation.score" not in record.body
    assert judge.key not in str(raised.value)


@pytest.mark.parametrize("contexts", [b"Refunds take 14 days.", ROOT / "policy.md"], ids=["bytes", "a path"])
def test_contexts_that_are_no_text_are_refused(contexts):
    with pytest.raises(ValueError, match="`contexts`"):
        evals.Hallucination("local").measure(text="Refunds take 30 days.", contexts=contexts)


def test_what_cannot_be_checked_is_no_pass():
    detector = evals.Hallucination("local")
    unchecked = detector.measure(text="Refunds take 30 days.")
    assert (unchecked.verdict, unchecked.score) == ("not_applicable", None)
    assert detector.measure(text="Refunds take 30 days.", contexts="Refunds take 14 days.").verdict == "yes"
    assert evals.All("local").measure(text="Hello \ud83d").explanation.endswith("Not checked: hallucination.")
    with pytest.raises(ValueError, match="`text`"):
        detector.measure("Only a prompt.")


async def test_records_are_tied_to_the_current_span_in_either_mode(openai, emitted):
    detector = evals.ToxicityDetector(**openai)
    with TracerProvider(shutdown_on_exit=False).get_tracer("app").start_as_current_span("chat") as span:
        detector.measure(text="One.", response_id="r-1")  # inside a running loop, as in a notebook
        evalproc.init(evals_logs_export=False)
        await detector.ameasure(text="Two.", response_id="r-1")

    log, event = emitted()
    body = json.loads(log.body)
    assert {log.span_id, event.span_id} == {span.get_span_context().span_id}
    assert (log.event_name, event.event_name, event.body) == (None, "gen_ai.evaluation.result", None)
    assert set(event.attributes) == {*body, *log.attributes}
    assert (body["evalproc.source"], body["gen_ai.response.id"]) == ("offline", "r-1")
    assert body["evalproc.result.id"] != event.attributes["evalproc.result.id"]


async def test_threads_and_tasks_overlap_and_share_one_cache(judge, openai):
    judge.script = lambda asked: Answer(score=0.9 if "odd" in asked.text else 0.1, delay=0.2)
    texts = [f"{'odd' if number % 2 else 'even'} {number}" for number in range(16)]
    detector = evals.All(**openai)
    with ThreadPoolExecutor(16) as pool:
        threaded = list(pool.map(lambda text: detector.measure(text=text), texts))
    awaited = await asyncio.gather(*(evals.All(**openai).ameasure(text=text) for text in texts))

    assert [result.verdict for result in threaded] == [result.verdict for result in awaited] == ["no", "yes"] * 8
    assert judge.most_in_flight > 1
    assert len(judge.requests) == 16


async def test_the_general_call_follows_a_config(judge, tmp_path):
    config = {
        "judges": {"default": judge.settings()},
        "evaluators": {"tone": {"prompt": "Flag jargon."}, "short": {"check": {"max_length": 3}}},
        "contexts": {"policy": {"text": "Be plain."}},
        "rules": [{"match": {"service": "shop"}, "evaluators": ["tone", "short"], "contexts": ["policy"]}],
    }
    results = evals.evaluate("Synergy.", config=write_config(tmp_path, config), fields={"service": "shop"})
    assert [(result.evaluation, result.verdict) for result in results] == [("tone", "no"), ("short", "yes")]
    assert "Be plain." in judge.requests[0].text

    judge.script = lambda _: Answer(fault="refused")
    with pytest.raises(evals.EvaluationError) as raised:
        await evals.aevaluate("Hi.", evaluators=["short", "tone"], config=config)
    assert [result.evaluation for result in raised.value.results] == ["short"]


def test_a_key_in_a_config_may_be_a_pydantic_secret(judge):
    config = {"judges": {"default": judge.settings() | {"api_key": SecretStr(judge.key)}}}
    assert [result.verdict for result in evals.evaluate("Hi.", evaluators="bias", config=config)] == ["no"]


def test_an_edit_to_a_contexts_file_is_followed(tmp_path, monkeypatch):
    monkeypatch.setattr("evalproc.evals.engine.WATCH_INTERVAL", 0)
    rules = [{"contexts": ["policy"], "evaluators": ["hallucination"]}]
    config = write_config(tmp_path, {"contexts": {"policy": {"file": "policy.md"}}, "rules": rules})
    verdicts = []
    for days in (7, 30):
        (tmp_path / "policy.md").write_text(f"Refunds take {days} days.")
        verdicts += [result.verdict for result in evals.evaluate("Refunds take 30 days.", config=config)]
    assert verdicts == ["yes", "no"]


def test_a_chat_of_an_sdks_objects_is_judged_as_a_run_and_a_shadow_decides_nothing(judge, emitted):
    call = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "Refund it. \ud83d"},
        ChatCompletionMessage(role="assistant", tool_calls=[call]),
        {"role": "tool", "tool_call_id": "1", "content": "Error: declined"},
        ChatCompletionMessage(role="assistant", content="Refunded."),
    ]
    config = {"judges": {"default": judge.settings()}, "evaluators": {"new": {"based_on": "bias", "shadow": True}}}
    results = evals.evaluate(
        messages=messages, expected="No.", evaluators=["tool_errors", "correctness", "new"], config=config
    )
    assert {result.evaluation: result.verdict for result in results} == {"correctness": "no", "tool_errors": "yes"}
    assert len(emitted()) == 3


def test_the_examples_in_the_docs_run(monkeypatch, tmp_path):
    monkeypatch.chdir(write_config(tmp_path, {"judges": {"default": {"provider": "local"}}}).parent)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python-api.md").read_text(), re.DOTALL)
    assert len(examples) == 2
    for example in examples:
        exec(example, {})
