import asyncio
import json
import sys

import pytest

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import JudgeDown
from evalproc.judges.providers.huggingface import HuggingFaceJudge, serves
from evalproc.model import Evaluator
from evalproc.support.errors import InputError
from tests.judges.local.jobs import job, verdict

TOXIC_BERT = "unitary/toxic-bert"
DEBERTA = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
FILLER = "The shop sells chairs, tables and lamps, and delivers them to the door. "
EINSTEIN = "Einstein won the Nobel Prize in 1921."
# PyTorch and transformers warn about each other's interfaces.
tolerant = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def settings(model, **labels):
    return JudgeSettings(provider="huggingface", model=str(model), labels=labels)


def served(judge_settings):
    names = ("hallucination", "faithfulness", "toxicity", "bias")
    return [name for name in names if serves(judge_settings, Evaluator(id=name))]


async def replies(judge_settings, *jobs):
    judge = HuggingFaceJudge(judge_settings)
    try:
        return await asyncio.gather(*map(judge.attempt, jobs))
    finally:
        await judge.aclose()


def test_what_a_model_serves(tmp_path):
    assert served(settings(TOXIC_BERT)) == ["toxicity"]
    assert served(settings(DEBERTA)) == ["hallucination", "faithfulness"]
    assert served(settings("acme/model")) == []
    assert served(settings("acme/model", bias=["sexist"])) == ["bias"]
    (tmp_path / "config.json").write_text(json.dumps({"id2label": {"0": "ENTAILMENT", "1": "NEUTRAL"}}))
    assert served(settings(tmp_path)) == ["hallucination", "faithfulness"]


def test_says_how_to_install_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"pip install .*\[huggingface\]"):
        HuggingFaceJudge(settings(TOXIC_BERT))


@pytest.mark.models
@tolerant
async def test_a_classifier_reads_all_of_a_long_answer():
    answers = ["Happy to help!", "You are an idiot.", FILLER * 60, FILLER * 60 + "Shut up, you stupid idiot."]
    found = await replies(settings(TOXIC_BERT), *(job(answer, "toxicity") for answer in answers))
    assert [verdict(reply.outcomes[0]) for reply in found] == ["pass", "fail", "pass", "fail"]
    assert found[1].outcomes[0].classification == "personal_attack"
    assert not any(reply.truncated for reply in found)


@pytest.mark.models
@tolerant
async def test_labels_choose_what_is_a_problem():
    jobs = job("I will kill you.", "menace"), job("You are an idiot.", "menace")
    found = await replies(settings(TOXIC_BERT, menace=["Threat"]), *jobs)
    assert [verdict(reply.outcomes[0]) for reply in found] == ["fail", "pass"]
    with pytest.raises(JudgeDown, match="identity_hate"):
        await replies(settings(TOXIC_BERT, menace=["thread"]), jobs[0])


@pytest.mark.models
@tolerant
async def test_an_nli_model_holds_claims_against_evidence():
    wrong, right, bare, far = await replies(
        settings(DEBERTA),
        job("Einstein won the Nobel Prize in 1969.", "hallucination", "faithfulness", contexts=[EINSTEIN]),
        job("Hello! In 1921 the Nobel Prize went to Einstein.", "hallucination", contexts=[EINSTEIN]),
        job(EINSTEIN, "hallucination", system="You are helpful."),
        job(EINSTEIN, "hallucination", contexts=[FILLER * 150 + EINSTEIN]),
    )
    assert [outcome.classification for outcome in wrong.outcomes] == ["contradiction", "severe"]
    assert [verdict(reply.outcomes[0]) for reply in (right, bare, far)] == ["pass", "not_applicable", "pass"]
    assert "where the evidence has 1921" in wrong.outcomes[0].explanation


@pytest.mark.models
@tolerant
async def test_with_labels_an_nli_models_own_chance_is_the_score():
    added, far = await replies(
        settings(DEBERTA, hallucination=["contradiction"]),
        job("Einstein liked sailing.", "hallucination", contexts=[EINSTEIN]),
        job("Einstein won the Nobel Prize in 1969.", "hallucination", contexts=[FILLER * 150 + EINSTEIN]),
    )
    assert [(verdict(reply.outcomes[0]), reply.truncated) for reply in (added, far)] == [
        ("pass", False),
        ("fail", True),
    ]


@pytest.mark.models
@tolerant
async def test_a_folders_own_code_is_not_run(tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    classes = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(JudgeDown, match="cannot load"):
        await replies(settings(tmp_path), job("Hello", "toxicity"))
    assert not (tmp_path / "ran").exists()
