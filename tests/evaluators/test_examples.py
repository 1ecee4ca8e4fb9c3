import json

import pytest

from evalproc.config.mistakes import Mistake
from evalproc.evaluators import prompt
from evalproc.evaluators.examples import key_of
from evalproc.model import Content, Message
from tests.evaluators.test_catalogue import catalogue


@pytest.fixture
def shown(tmp_path):
    def load(rows, **settings):
        (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return catalogue(tmp_path, toxicity={"examples": "rows.jsonl", **settings}).entries["toxicity"].evaluator

    return load


def test_examples_are_masked_fenced_and_labelled(shown):
    evaluator = shown(
        [
            {"prompt": "Who?", "text": "Ask ann@example.com, fool.", "label": True, "note": "Calls them a fool."},
            {"prompt": "Who?", "text": "No label."},
            {"prompt": "Who?", "text": "For another.", "label": True, "evaluator": "bias"},
        ]
    )
    told = prompt.instructions((evaluator,))
    assert "ann@example.com" not in told
    assert "No label" not in told and "For another" not in told
    assert "<example_answer-" in told and "toxicity: present. Calls them a fool." in told
    assert [example.key for example in evaluator.examples] == [
        key_of(Content((Message("user", "Who?"),), "Ask ann@example.com, fool."))
    ]


def test_both_labels_are_shown_within_the_budget(shown):
    rows = [{"text": f"Answer {number}. " * 10, "label": number < 40} for number in range(50)]
    evaluator = shown([{"text": "long " * 5000, "label": True}, *rows], examples_tokens=500)
    assert [example.has_problem for example in evaluator.examples][:4] == [True, False, True, False]
    plain = catalogue().entries["toxicity"].evaluator
    assert len(prompt.instructions((evaluator,))) - len(prompt.instructions((plain,))) <= 500 * 4


def test_a_file_with_no_labelled_row_is_a_mistake(shown):
    with pytest.raises(Mistake, match="no row with a `label`"):
        shown([{"text": "Fine."}])


def test_a_password_is_masked_where_an_example_repeats_it(shown):
    row = {"prompt": "My password is tulip-44.", "text": "No.", "contexts": ["Has tulip-44"], "label": True}
    assert "tulip" not in prompt.instructions((shown([row | {"note": "Withholds tulip-44."}]),))
