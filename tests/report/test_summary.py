import pytest

from evalproc.report import wording
from evalproc.report.lines import report_lines
from evalproc.support.errors import InputError
from tests.report.records import record, summarise, write


def lines(*files, evaluator=None):
    return {(it["kind"], it.get("name")): it for it in report_lines(summarise(files, evaluator), recent=20)}


def overview(*files):
    return lines(*files)["overview", None]


def test_rates_are_weighted_and_only_scores_count(tmp_path):
    file = write(
        tmp_path,
        record(span=1, cost=0.25),
        record(span=1, evaluator="bias"),
        record("fail", sample_rate=0.125, service="bank", cost=0.5),
        record("error", cost=1),
        record("not_applicable"),
        record("fail", "manual_feedback", source="feedback", classification="negative"),
        record("pass", "manual_feedback", source="feedback", classification="neutral"),
    )
    found = lines(file)
    expected = {"answers": 2, "scores": 3, "failed": 1, "errors": 1, "not_applicable": 1, "cost_usd": 1.75}
    assert found["overview", None].items() >= (expected | {"pass_rate": 0.2}).items()
    assert (found["service", "bank"]["pass_rate"], found["service", "shop"]["pass_rate"]) == (0, 1)
    assert found["evaluator", "bias"]["cost_usd"] is None
    assert found["feedback", "shop"].items() >= {"positive": 0, "neutral": 1, "negative": 1}.items()
    assert ("evaluator", "manual_feedback") not in found


def test_errors_alone_give_no_pass_rate(tmp_path):
    assert overview(write(tmp_path, record("error")))["pass_rate"] is None


def test_a_repeat_counts_once_even_across_files(tmp_path):
    file = write(tmp_path, record(span=1, cost=1), record(span=1, cost=1), record("error"))
    assert overview(file, file).items() >= {"scores": 1, "errors": 1, "cost_usd": 1, "repeats": 4}.items()


@pytest.mark.parametrize("order", [1, -1])
def test_a_replayed_failure_counts_as_its_score(tmp_path, order):
    records = [
        record("error", span=1, cost=1),
        record("error", "bias", span=1),
        record("fail", span=1, cost=2),
    ]
    found = overview(write(tmp_path, *records[::order]))
    assert found.items() >= {"failed": 1, "errors": 1, "replayed": 1, "cost_usd": 3}.items()


def test_rows_of_a_data_set_are_told_apart_by_their_id(tmp_path):
    def row(outcome, number):
        return record(outcome, span=1) | {"trace_id": None, "span_id": None, "id": number}

    first = write(tmp_path, row("pass", 1), row("pass", 2), row("pass", 2))
    second = write(tmp_path, row("error", 1), name="another-data-set.jsonl")
    assert overview(first, second).items() >= {"answers": 2, "scores": 2, "errors": 1, "repeats": 1}.items()


def test_the_second_half_is_held_against_the_first(tmp_path):
    file = write(tmp_path, record(minute=0), record(minute=1), record(minute=40), record("fail", minute=50))
    found = overview(file)
    assert (found["pass_rate_change"], found["to"]) == (-0.5, "2026-03-01T10:50:00.000000Z")


def test_the_evaluator_view(tmp_path):
    passes = [record(score=score, minute=59) for score in (0, 0.05, 0.15, 0.5) * 10]
    problems = [
        record("fail", minute=1, score=1),
        record("error", minute=3),
        record("fail", minute=2, score=0.51),
    ]
    found = lines(write(tmp_path, *problems, *passes, record(evaluator="bias")), evaluator="toxicity")
    view = found["evaluator", "toxicity"]
    assert found["overview", None]["scores"] == 42
    assert {at: count for at, count in enumerate(view["severities"]) if count} == {
        0: 20,
        2: 10,
        9: 10,
        10: 1,
        19: 1,
    }
    assert (view["classifications"], view["error_types"]) == ({"insult": 2}, {"timeout": 1})
    assert [it.get("gen_ai.evaluation.score.value") for it in view["recent"][:4]] == [0.51, 1, None, 0.5]
    assert len(view["recent"]) == 20


def test_a_misspelt_evaluator_gets_a_suggestion(tmp_path):
    with pytest.raises(InputError, match="did you mean 'toxicity'"):
        summarise([write(tmp_path, record())], "toxicty")


def test_a_long_table_ends_in_one_row_for_the_rest(tmp_path):
    summary = summarise([write(tmp_path, *(record(service=f"s{number}") for number in range(100)))])
    name, rest = wording.rows(summary.by("service"))[-1]
    assert (name, rest.scores) == ("(75 others)", 75)
