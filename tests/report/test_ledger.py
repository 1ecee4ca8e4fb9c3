import pytest

from evalproc.emit import fields
from evalproc.report.ledger import Ledger
from tests.report.records import record, summarise, write


def at(hour, outcome="pass", name="", **changes):
    """Judged at that hour. `name` tells it from others."""
    made = record(outcome, **{"span": 1, "judge_name": "default"} | changes)
    return made | {"time": f"2026-03-02T{hour:02}:00:00Z", fields.RESULT_ID: f"{hour}{name}", "name": f"{hour}{name}"}


def conversation(hour, turns, outcome="pass", session="s1"):
    return at(hour, outcome, span=turns, minute=turns, target="conversation", turns=turns, conversation_id=session)


def row(hour, subject, **changes):
    return at(hour, name=subject, subject_id=subject, **changes) | {"trace_id": None, "span_id": None}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("records", "standing"),
    [
        pytest.param([at(1, "fail"), at(2, threshold=0.95)], {"2"}, id="a new threshold"),
        pytest.param([at(1, "fail"), at(2, version="new")], {"2"}, id="a new rubric"),
        pytest.param([at(1), at(2, judge_name="second")], {"1", "2"}, id="two judges"),
        pytest.param([at(1), at(2, judge_name="second"), at(3, source="offline")], {"3"}, id="a backfill"),
        pytest.param([at(1, judge_name=None), at(2)], {"2"}, id="over an older release's record"),
        pytest.param([at(n, judge_name=None, judge_model=f"m{n}") for n in (1, 2)], {"1", "2"}, id="two older judges"),
        pytest.param([at(1), at(2, "error")], {"1"}, id="an error after a verdict"),
        pytest.param([at(1), at(2, target="run")], {"1", "2"}, id="a call that is its run's root"),
        pytest.param([at(1), at(2, "fail", source="feedback")], {"1", "2"}, id="feedback under an evaluator's name"),
        pytest.param([at(1), at(2, shadow=True)], {"1", "2"}, id="a shadow"),
        pytest.param(
            [conversation(1, 2), conversation(2, 5), conversation(3, 1, session="s2")], {"2", "3"}, id="resumed"
        ),
        pytest.param([conversation(2, 2), conversation(1, 2) | {fields.TURNS: 3}], {"1"}, id="a late middle turn"),
        pytest.param([conversation(2, 2), conversation(1, 5)], {"1"}, id="earlier turns judged later"),
        pytest.param([conversation(1, 2), conversation(2, 5, "error")], {"1", "2"}, id="later turns not judged"),
        pytest.param([row(1, "a"), row(1, "b"), row(2, "a", threshold=0.9)], {"1b", "2a"}, id="exported rows"),
    ],
)
def test_which_records_stand(tmp_path, records, standing, order):
    kept = {}
    found = Ledger([write(tmp_path, *records[::order])], keep=kept.__setitem__).standing()
    assert {kept[place].fields["name"] for place in (*found.counted, *found.feedback)} == standing


def test_a_backfill_counts_each_answer_once_and_all_the_money(tmp_path):
    first = [at(1, "fail", str(span), span=span, cost=1) for span in range(1, 27)]
    second = [at(2, "pass", str(span), span=span, cost=1, threshold=0.95) for span in range(1, 27)]
    summary = summarise([write(tmp_path, *second), write(tmp_path, *first, name="older.jsonl")], worst_shown=5)
    assert (summary.answers, summary.total.outcomes, summary.total.cost) == (26, {"pass": 26}, 52)
    assert (summary.standing.replaced, summary.worst, summary.findings["toxicity"].threshold) == (26, [], 0.95)
