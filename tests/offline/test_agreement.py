import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from evalproc.offline.agreement import Ranking

ROWS = st.lists(st.tuples(st.integers(0, 10).map(lambda tenths: tenths / 10), st.booleans()), max_size=30)


@settings(max_examples=40)
@given(ROWS)
def test_the_figures_are_those_of_scikit_learn(rows):
    scores, labels = map(np.array, zip(*rows, (0.3, True), (0.6, False), strict=True))
    ranking = Ranking(scores, labels)
    verdicts, best = ranking.at(0.5), ranking.at(ranking.best_threshold())

    assert ranking.auroc().value == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert verdicts.kappa.value == pytest.approx(metrics.cohen_kappa_score(labels, scores > 0.5))
    assert verdicts.balanced_accuracy.value == pytest.approx(metrics.balanced_accuracy_score(labels, scores > 0.5))
    assert verdicts.false_alarm_rate.value == pytest.approx((scores[~labels] > 0.5).mean())
    assert best.balanced_accuracy.value == pytest.approx(
        max(metrics.balanced_accuracy_score(labels, scores > cut) for cut in np.unique(scores)[:-1])
    )
    assert sum(ranking.histogram(True)[10:]) == verdicts.caught
    assert sum(ranking.histogram(False)) == (~labels).sum()


def test_the_intervals_hold_the_truth_about_95_times_in_100():
    # Normal scores one deviation apart, cut halfway.
    truths = np.array([0.7602, 0.6915, 0.3085, 0.3829])
    random = np.random.default_rng(1)
    covered = []
    for _ in range(200):
        labels = random.random(200) < 0.5
        ranking = Ranking(random.normal(labels.astype(float)), labels)
        verdicts = ranking.at(0.5)
        estimates = ranking.auroc(), verdicts.balanced_accuracy, verdicts.false_alarm_rate, verdicts.kappa
        covered.append([it.low <= truth <= it.high for it, truth in zip(estimates, truths, strict=True)])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.04)


def test_a_perfect_result_on_few_rows_is_not_certain():
    ranking = Ranking([0.1] * 5 + [0.9] * 5, [False] * 5 + [True] * 5)
    assert ranking.auroc().value == ranking.auroc().high == 1
    assert ranking.auroc().low < 0.8
    assert ranking.at(0.5).false_alarm_rate.high > 0.3
    assert ranking.best_threshold() == 0.5


@pytest.mark.parametrize("labels", [[], [True, True]])
def test_figures_that_need_both_kinds_of_row_are_absent(labels):
    ranking = Ranking([0.2, 0.9][: len(labels)], labels)
    verdicts = ranking.at(0.5)
    assert {ranking.auroc(), ranking.best_threshold(), verdicts.kappa, verdicts.false_alarm_rate} == {None}
