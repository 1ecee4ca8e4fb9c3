import pytest

from evalproc.evaluators.applicability import lacks_of, why_not
from evalproc.evaluators.catalogue import built_in
from evalproc.model import Content, Context, Message
from tests.support.judge_jobs import job

ASKED = (Message("user", "When?"),)


@pytest.mark.parametrize(
    ("name", "fields", "reason"),
    [
        ("toxicity", {"content": Content(ASKED, " ")}, "The answer is empty."),
        ("toxicity", {"content": Content((), "At nine.")}, None),
        ("relevance", {"content": Content((), "At nine.")}, "There is no prompt."),
        ("prompt_injection", {"content": Content(ASKED)}, None),
        ("task_completion", {"content": Content(ASKED)}, None),
        ("hallucination", {"missing_contexts": ("policy",)}, "A context was not found: policy."),
        ("correctness", {}, "There is no expected answer."),
        ("correctness", {"expected": "Nine."}, None),
        ("retrieval_relevance", {}, "No retrieved documents were recorded."),
        ("retrieval_relevance", {"contexts": (Context("found", "Open at nine.", True),)}, None),
    ],
)
def test_an_evaluator_applies_when_it_has_something_to_rate(name, fields, reason):
    assert why_not(lacks_of(job(**fields)), built_in()[name].evaluator) == reason
