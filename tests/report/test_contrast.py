from datetime import UTC, datetime

import pytest

from evalproc.report import sentences
from evalproc.report.bounds import Bounds
from evalproc.report.contrast import contrast
from tests.report.records import record, write
from tests.report.traffic import is_after, traffic, written

RELEASES = {"version": "1.0"}, {"version": "2.0"}
HALF_PAST = datetime(2026, 3, 1, 10, 30, tzinfo=UTC).timestamp()
TENANT, MODEL, RATE = "app.tenant", "gen_ai.request.model", "evalproc.sample_rate"


@pytest.fixture
def compared(tmp_path):
    def compare(failing, split=RELEASES, seed=0, **options):
        return contrast(
            [written(tmp_path, traffic(seed, failing, evaluators=["hallucination"], **options))], split, Bounds()
        )

    return compare


def causes(found):
    return [(cause.reason, cause.where, cause.is_worse) for cause in found.causes]


def broken_for(chance, **where):
    names = {"tenant": TENANT, "model": MODEL}
    return lambda call: chance if is_after(call) and all(call[names[key]] in it for key, it in where.items()) else 0.08


def more_of(key, value):
    return lambda call, chance: call.update({key: value} if is_after(call) and chance.random() < 0.3 else {})


def test_a_planted_cause_comes_first_and_none_is_invented(compared):
    """`bench.records` does this for hundreds of seeds."""
    for seed in range(8):
        assert causes(compared(broken_for(0.3, tenant=["acme"]), seed=seed))[0] == (
            "slice",
            {TENANT: "acme"},
            True,
        )
        calm = compared(lambda call: 0.08, seed=seed)
        assert (calm.causes, calm.changes[0].significant) == ([], False)


def test_a_cause_may_take_two_conditions_and_there_may_be_two_causes(compared):
    found = compared(broken_for(0.6, tenant=["acme"], model=["small"]))
    assert causes(found) == [("slice", {TENANT: "acme", MODEL: "small"}, True)]
    found = compared(broken_for(0.35, tenant=["acme", "elm"]))
    assert sorted(cause.where[TENANT] for cause in found.causes) == ["acme", "elm"]


def test_at_a_time_the_new_version_is_named_beside_the_slice(compared):
    (cause,) = compared(broken_for(0.35, tenant=["acme"]), HALF_PAST).causes
    assert (cause.where, cause.along_with) == ({TENANT: "acme"}, {"service.version": "2.0"})


def test_a_time_that_misses_the_release_a_little_still_finds_the_slice(compared):
    (cause,) = compared(broken_for(0.6, tenant=["acme"]), HALF_PAST - 120).causes
    assert (cause.reason, cause.where, cause.along_with) == ("slice", {TENANT: "acme"}, {"service.version": "2.0"})


def test_a_gradual_release_that_is_bad_for_one_tenant_names_both(compared):
    def canary(call, chance):
        call["service.version"] = "2.0" if is_after(call) and chance.random() < 0.5 else "1.0"

    found = compared(broken_for(0.8, tenant=["acme"]), HALF_PAST, change=canary)
    assert causes(found) == [("mix", {TENANT: "acme", "service.version": "2.0"}, True)]


def test_a_drop_everywhere_blames_no_slice(compared):
    found = compared(broken_for(0.2))
    assert (found.is_worse, found.causes, len(sentences.of_unexplained(found))) == (True, [], 1)
    assert causes(compared(broken_for(0.2), HALF_PAST)) == [("switch", {"service.version": "2.0"}, True)]


def test_a_shift_in_the_mix_is_told_from_a_drop(compared):
    def hard_tenant(call):
        return 0.4 if call[TENANT] == "heron" else 0.05

    shifted = {"change": more_of(TENANT, "heron")}
    assert causes(compared(hard_tenant, **shifted)) == [("mix", {TENANT: "heron"}, True)]
    both = compared(lambda call: 0.3 if is_after(call) and call[TENANT] == "acme" else hard_tenant(call), **shifted)
    assert causes(both) == [("slice", {TENANT: "acme"}, True), ("mix", {TENANT: "heron"}, True)]
    new_model = compared(lambda call: 0.4 if call[MODEL] == "nano" else 0.05, change=more_of(MODEL, "nano"))
    assert causes(new_model) == [("mix", {MODEL: "nano"}, True)]
    assert "went from 0% to " in sentences.of_cause(new_model.causes[0])


def test_a_drop_in_one_slice_is_found_under_a_rise_in_the_whole(compared):
    found = compared(lambda call: (0.35 if call[TENANT] == "acme" else 0.03) if is_after(call) else 0.15)
    assert (found.changes[-1].significant, found.changes[-1].is_worse, found.is_worse) == (True, False, True)
    assert causes(found)[0] == ("slice", {TENANT: "acme"}, True)


def test_a_new_sample_rate_changes_nothing(compared):
    def thinned(call, _):
        call[RATE] = 0.2 if is_after(call) and call[TENANT] in ("acme", "elm") else 1.0

    found = compared(lambda call: 0.5 if call[TENANT] in ("acme", "elm") else 0.02, change=thinned)
    assert (found.causes, [change.significant for change in found.changes]) == ([], [False])


def test_two_rubrics_are_compared_on_the_same_answers(tmp_path):
    old = [record(span=span, version="old", result_id=f"old{span}") for span in range(1, 101)]
    new = [record("fail", span=span, version="new", result_id=f"new{span}") for span in range(1, 101)]
    split = ({"evalproc.evaluator.version": name} for name in ("old", "new"))
    (change,) = contrast([write(tmp_path, *old, *new)], tuple(split), Bounds()).changes
    assert (change.before.scores, change.after.scores, change.difference) == (100, 100, -1)


def test_several_judges_on_one_answer_are_not_more_evidence_and_shadows_are_none(tmp_path):
    def interval(judges):
        records = [
            record(
                "fail" if span > 180 else "pass", span=span, minute=span // 101 * 40, judge_name=judge, result_id=None
            )
            for span in range(1, 201)
            for judge in judges
        ]
        shadows = [record("fail", "candidate", minute=minute, shadow=True) for minute in (0, 40)]
        (change,) = contrast([write(tmp_path, *records, *shadows)], HALF_PAST, Bounds()).changes
        return change.interval

    assert interval(["a", "b", "c"]) == pytest.approx(interval(["a"]))
