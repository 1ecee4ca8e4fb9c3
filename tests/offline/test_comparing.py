"""The paired intervals and the cascade's band, on simulated judges whose true figures are known."""

from statistics import NormalDist

import numpy as np
import pytest

from evalproc.offline.band import propose
from evalproc.offline.paired import difference


def judges(random, rows, skills):
    """Both find the same rows hard."""
    labels, shared = random.random(rows) < 0.4, random.normal(size=rows)
    noises = (0.8 * shared + 0.6 * random.normal(size=rows) for _ in skills)
    return labels, [
        1 / (1 + np.exp(-skill * (labels - 0.5) - noise)) for skill, noise in zip(skills, noises, strict=True)
    ]


@pytest.mark.parametrize(("rows", "skills"), [(40, (2, 2)), (200, (1, 1.5))])
def test_the_intervals_cover_the_true_differences(rows, skills):
    random, share = np.random.default_rng(1), NormalDist().cdf
    area, accuracy = (share(skills[1] / scale) - share(skills[0] / scale) for scale in (2**0.5, 2))
    found = [difference(*judges(random, rows, skills), (0.5, 0.5)) for _ in range(300)]
    assert np.mean([it.auroc.low <= area <= it.auroc.high for it in found]) >= 0.93
    assert np.mean([it.balanced_accuracy.low <= accuracy <= it.balanced_accuracy.high for it in found]) >= 0.93
    assert np.mean([it.auroc.low > 0 for it in found]) > 0.5 or not area


def test_only_rows_that_both_scored_are_compared():
    labels = np.array([True, True, True, False, False])
    scores = np.array([0.9, 0.8, 0.0, 0.1, 0.2]), np.array([0.9, 0.8, np.nan, 0.1, 0.2])
    found = difference(labels, scores, (0.5, 0.5))
    assert (found.rows, found.auroc.value, found.auroc.high > 0) == (4, 0, True)


@pytest.mark.parametrize("keep", [0.8, 0.9])
def test_a_band_keeps_and_saves_on_new_rows_what_it_said(keep):
    random, said, happened = np.random.default_rng(2), [], []
    _, (new_cheap, new_strong) = judges(random, 20_000, (2, 4))
    for _ in range(30):
        _, (cheap, strong) = judges(random, 300, (2, 4))
        band = propose(cheap, strong, (np.zeros(300), np.ones(300)), 0.5, keep=keep, audit=0)
        goes_on = (band.between[0] <= new_cheap) & (new_cheap <= band.between[1])
        flags = np.where(goes_on, new_strong, new_cheap) > 0.5
        said.append((band.flags_kept, band.calls_saved))
        happened.append((flags[new_strong > 0.5].mean(), 1 - goes_on.mean()))
    assert np.mean(said, axis=0) == pytest.approx(np.mean(happened, axis=0), abs=0.03)
    assert keep - 0.01 <= np.mean(happened, axis=0)[0] <= keep + 0.05


def test_too_few_flags_give_no_band_and_unscored_rows_save_nothing():
    strong, costs = np.arange(100) / 100, (np.zeros(100), np.full(100, np.nan))
    assert propose(strong, strong, costs, 0.9, keep=0.9, audit=0) is None
    band = propose(np.full(100, np.nan), strong, costs, 0.5, keep=0.9, audit=0)
    assert (band.flags_kept, band.calls_saved, band.usd_saved_per_1000) == (1, 0, None)
