import pytest

from evalproc.config.evaluators import EvaluatorSettings
from evalproc.config.mistakes import Mistake
from evalproc.evaluators import prompt
from evalproc.evaluators.catalogue import Catalogue


def catalogue(folder=None, /, **configured):
    context = {"folder": folder} if folder else None
    return Catalogue({key: EvaluatorSettings.model_validate(each, context=context) for key, each in configured.items()})


def test_the_built_in_ones():
    entries = catalogue().entries
    assert len(entries) == 23
    assert [name for name, entry in entries.items() if entry.enabled] == ["hallucination", "bias", "toxicity"]
    assert [name for name, entry in entries.items() if len(entry.evaluator.rubric) == 4] == [
        "relevance", "coherence", "faithfulness", "instruction_following", "completeness", "conciseness",
        "correctness", "retrieval_relevance",
    ]  # fmt: skip
    assert {name for name, entry in entries.items() if entry.evaluator.needs_context} == {
        "hallucination",
        "faithfulness",
    }


def test_a_built_in_one_is_changed_under_openlits_spelling():
    changed = catalogue(bias_detection={"threshold_score": "0", "custom_categories": {"accent": "How they talk"}})
    entry = changed.entries[changed.canonical("Bias Detection")]
    assert (entry.enabled, entry.evaluator.id, entry.evaluator.threshold) == (True, "bias", 0)
    assert {"gender", "accent"} < set(prompt.classes(entry.evaluator))
    assert "accent (How they talk)" in prompt.instructions((entry.evaluator,))
    assert catalogue().entries["bias"].evaluator.threshold == 0.5


def test_a_custom_one():
    entry = catalogue(brand_tone={"description": "We are calm.", "rubric": ["calm", "brisk", "pushy"]}).entries[
        "brand_tone"
    ]
    assert (entry.enabled, entry.evaluator.custom, entry.evaluator.label) == (None, True, "Brand tone")
    assert "brand_tone: We are calm. 0 calm; 0.5 brisk; 1 pushy" in prompt.instructions((entry.evaluator,))


def test_a_shadow_knows_what_it_would_replace():
    entries = catalogue(
        strict={"based_on": "toxicity", "shadow": True, "prompt": "Any rudeness."},
        toxicity={"threshold": 0.7},
        bias_v2={"shadow": True, "prompt": "Any stereotype."},
    ).entries
    strict = entries["strict"].evaluator
    assert (strict.replaces, strict.threshold, strict.prompt) == ("toxicity", 0.7, "Any rudeness.")
    assert strict.categories == entries["toxicity"].evaluator.categories
    assert entries["bias_v2"].evaluator.replaces == "bias"


def test_a_copy_may_stand_before_the_copy_that_it_starts_from():
    entries = catalogue(
        trial={"based_on": "strict", "shadow": True}, strict={"based_on": "toxicity", "threshold": 0.2}
    ).entries
    assert (entries["trial"].evaluator.replaces, entries["trial"].evaluator.threshold) == ("strict", 0.2)


def test_each_target_has_its_own_defaults():
    changed = catalogue(looping={"enabled": False}, brief={"enabled": True, "check": {"max_steps": 9}})
    assert changed.defaults("answer") == changed.defaults("tool_calls") == ["hallucination", "bias", "toxicity"]
    assert changed.defaults("run") == ["task_completion", "false_success", "tool_errors", "brief"]
    assert changed.defaults("conversation") == ["user_frustration", "resolution"]


@pytest.mark.parametrize(
    ("configured", "problem"),
    [
        ({"halucination": {"threshold": 0.6}}, "did you mean 'hallucination'"),
        ({"bias": {}, "bias_detection": {}}, "same evaluator as 'bias'"),
        ({"my tone": {"prompt": "x"}}, "an id has"),
        ({"bias": {"categories": {"None": "x"}}}, "other than `none`"),
        ({"a": {"check": {}}}, "evaluators.a.check: give at least one"),
        ({"a": {"check": {"regex": "(?=x)"}}}, "check.regex: not an RE2"),
        ({"a": {"check": {"json_schema": "absent.json"}}}, "cannot read absent.json"),
        ({"a": {"check": {"python": "no_such_module:f"}}}, "ModuleNotFoundError"),
        ({"a": {"check": {"python": "json.loads"}}}, "module:function"),
        ({"a": {"check": {"tools": {}}}}, "give `required`"),
        ({"a": {"based_on": "tone"}}, "unknown evaluator 'tone'"),
        ({"a": {"based_on": "b"}, "b": {"based_on": "a"}}, "in a circle"),
        ({"bias": {"based_on": "toxicity"}}, "an id of its own"),
        ({"a": {"prompt": "x", "check": {"regex": "x"}}}, "takes no `prompt`"),
    ],
)
def test_mistakes(configured, problem):
    with pytest.raises(Mistake, match=problem):
        catalogue(**configured)
