import random

import pytest

from evalproc.report.tally import Tally
from tests.report.records import record, summarise, write


def tally_of(records, **options):
    tally = Tally(**options)
    for each in records:
        tally.add(each)
    return tally


def test_one_by_one_and_from_a_file_give_the_same_figures(tmp_path):
    records = [
        record(cost=1),
        record("fail", sample_rate=0.125, judge_model="free"),
        record("error", error_message="Slow."),
        record("not_applicable"),
        record("fail", "candidate", shadow=True, cost=2),
    ]
    one_by_one, from_a_file = tally_of(records), summarise([write(tmp_path, *records)]).total
    for tally in (one_by_one, from_a_file):
        assert (tally.pass_rate, tally.scores, tally.outcomes.total(), tally.cost) == (1 / 9, 2, 4, 3)
    assert one_by_one.interval == from_a_file.interval
    assert (one_by_one.unpriced, one_by_one.errors) == (1, {"timeout": "Slow."})
    assert tally_of(records[-1:], of_shadows=True).pass_rate == 0


def test_with_equal_weights_the_interval_is_wilsons():
    records = [record("pass" if at < 81 else "fail", sample_rate=0.1) for at in range(263)]
    assert tally_of(records).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe 1998, table II


def test_the_interval_covers_the_truth_when_failures_are_thinly_sampled():
    chance, covered = random.Random(1), 0
    kinds = {(outcome, rate): record(outcome, sample_rate=rate) for outcome in ("pass", "fail") for rate in (1, 0.1)}
    for _ in range(200):
        sampled = [("fail" if chance.random() < 0.02 else "pass", 1) for _ in range(500)]
        sampled += [("fail" if chance.random() < 0.4 else "pass", 0.1) for _ in range(500) if chance.random() < 0.1]
        low, high = tally_of(kinds[each] for each in sampled).interval
        covered += low <= 0.79 <= high
    assert covered >= 184
