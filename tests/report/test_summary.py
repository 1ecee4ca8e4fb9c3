import time

import pytest

from evalproc.emit import fields
from evalproc.report import wording
from evalproc.report.bounds import Bounds
from evalproc.report.json_lines import report_lines
from evalproc.report.summary import Summary
from evalproc.support.errors import InputError
from tests.report.records import record, summarise, write


def lines(*files, evaluator=None, **options):
    return {(it["kind"], it.get("name")): it for it in report_lines(summarise(files, evaluator, **options), recent=20)}


def of_kind(kind, summary):
    return [line for line in report_lines(summary, recent=20) if line["kind"] == kind]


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


def test_a_shift_to_an_easy_service_does_not_hide_a_drop_in_another(tmp_path):
    def some(count, failed, service, minute):
        return [record("fail" if at < failed else "pass", service=service, minute=minute) for at in range(count)]

    halves = [*some(300, 60, "bank", 0), *some(20, 0, "shop", 0), *some(100, 50, "bank", 50), *some(900, 0, "shop", 50)]
    summary = summarise([write(tmp_path, *halves)])
    (change,) = of_kind("change", summary)
    assert (change["service"], change["before"], change["after"]) == ("bank", 0.8, 0.5)
    assert summary.change < 0


def test_by_any_field_or_attribute(tmp_path):
    tenants = [record("fail") | {"app.tenant": "acme", "app.paid": True}, record() | {"app.tenant": 7}, record()]
    file = write(tmp_path, *tenants, record(rules=["a", "b"]) | {"service.version": "1.4"})

    def by(key):
        return {line["name"]: line["pass_rate"] for line in of_kind("by", summarise([file], by=[key]))}

    assert by("app.tenant") == by("attributes.app.tenant") == {None: 1, "acme": 0, "7": 1}
    assert (by("app.paid")["true"], by("version")["1.4"], by(fields.RULES)['["a","b"]']) == (0, 1, 1)
    with pytest.raises(InputError, match=r"did you mean 'app\.tenant'"):
        by("app.tennant")


def test_a_field_may_have_more_values_than_a_byte_holds(tmp_path):
    file = write(tmp_path, *(record() | {"user": f"u{at // 2}"} for at in range(1000)))
    assert [tally.scores for _, tally in summarise([file], by=["user"]).by("user")] == [2] * 500


def test_since_and_until(tmp_path):
    file = write(tmp_path, *(record(minute=minute) for minute in range(60)))

    def scores(since, until=None):
        return Summary([file], Bounds.of(None, since, until)).total.scores

    assert scores("2026-03-01") == 60
    assert scores("2026-03-01 10:10", "2026-03-01t11:30+01:00") == scores("2026-03-01T10:40:00Z") == 20
    assert Bounds.of(None, "1h30m", None).since == pytest.approx(time.time() - 5400, abs=600)
    for since, until, cause in (
        ("01/03/2026", None, "--since takes a time"),
        ("2026-03-02", "2026-03-01", "earlier than"),
        ("2026-03-02", None, "no record is between"),
    ):
        with pytest.raises(InputError, match=cause):
            scores(since, until)


def test_the_worst_answers_are_distinct_and_have_their_text(tmp_path):
    file = write(
        tmp_path,
        *(
            record("fail", span=span, score=0.5 + span / 100, answer=f"answer {span}", case="{}")
            for span in range(1, 40)
        ),
        record("fail", "bias", span=39, score=0.95, answer="answer 39"),
        record("fail", "candidate", score=1, shadow=True),
    )
    worst = of_kind("worst", summarise([file], worst_shown=3))
    assert [(line[fields.NAME], line[fields.ANSWER]) for line in worst] == [
        ("bias", "answer 39"),
        ("toxicity", "answer 38"),
        ("toxicity", "answer 37"),
    ]
    assert fields.CASE not in worst[1]


def test_runs_and_conversations_are_counted_apart_from_answers(tmp_path):
    turns = [
        record(it, minute=at, target="conversation", conversation_id="s") for at, it in enumerate(("pass", "fail"))
    ]
    found = lines(write(tmp_path, record(span=1), record(evaluator="looping", span=1, target="run"), *turns))
    assert found["overview", None].items() >= {"answers": 1, "runs": 1, "conversations": 1, "replaced": 1}.items()
    assert [found["target", name]["pass_rate"] for name in ("answer", "run", "conversation")] == [1, 1, 0]


@pytest.mark.parametrize("replaces", ["toxicity", None])
@pytest.mark.parametrize("evaluator", ["candidate", None])
def test_a_shadow_is_held_against_its_counterpart(tmp_path, replaces, evaluator):
    verdicts = [("pass", "pass")] * 6 + [("fail", "fail"), ("fail", "pass"), ("pass", "fail"), ("pass", "fail")]
    records = [record()]
    for span, (shadow, live) in enumerate(verdicts, start=1):
        records += [
            record(shadow, "candidate", span=span, shadow=True, replaces=replaces),
            record(live, span=span),
            record("pass", "always_content", span=span),
        ]
    found = lines(write(tmp_path, *records), evaluator=evaluator)
    expected = {
        "against": "toxicity",
        "pass_rate": 0.8,
        "agreement": 0.7,
        "only_shadow_failed": 1,
        "only_live_failed": 2,
    }
    assert found["shadow", "candidate"].items() >= expected.items()
    disputes = found["shadow", "candidate"]["disagreements"]
    assert sorted((line[fields.NAME], line["shadow_score"]) for line in disputes) == [
        ("candidate", 0.9),
        ("toxicity", 0.5),
        ("toxicity", 0.5),
    ]
    assert found["overview", None]["scores"] == (0 if evaluator else 21)
    assert ("evaluator", "candidate") not in found


def test_feedback_on_verdicts_and_scores_from_elsewhere(tmp_path):
    said = {"source": "feedback", "feedback_on": "bias"}
    reviews = [record("pass", "verdict_feedback", classification=it, **said) for it in ("right", "right", "wrong")]
    found = lines(write(tmp_path, *reviews, record("fail", "csat", source="feedback", classification="none")))
    assert (found["review", "bias"]["right"], found["review", "bias"]["wrong"]) == (2, 1)
    assert (found["outside_score", "csat"]["failed"], found["overview", None]["scores"]) == (1, 0)


def test_a_shadow_alone_still_has_its_cost(tmp_path):
    file = write(tmp_path, record(cost=1), record("pass", "candidate", shadow=True, cost=0.25))
    assert summarise([file], "candidate").total.cost == 0.25
