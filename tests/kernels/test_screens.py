"""A screen may flatter a candidate, but must never make one look worse than it is."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from foldsift import KNN, Logistic
from foldsift.core.splits import stratified_splits
from foldsift.kernels.blocks import from_blocks, vectors
from foldsift.kernels.lanes import WIDTH
from foldsift.kernels.logistic_screen import screen_fold
from foldsift.methods.learners.logistic_race import EXACT
from tests.reference.knn import knn_probabilities
from tests.reference.logistic import logistic_log_odds
from tests.reference.ranking import errors_by_counting_pairs
from tests.samples import KINDS, awkward

UNBEATABLE = 10**9


def race_after(learner, X, y, chosen):
    splits = stratified_splits(y, None, 5, 0)
    race = learner.race(X, y, splits)
    for feature in chosen:
        race.add(feature)
    return race, splits


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("chosen", [[], [7], [7, 2, 9]], ids=len)
def test_the_knn_screen_bounds_the_errors_from_below(kind, chosen):
    X, y = awkward(kind, 1, n=90, p=24)
    X[:, 10] = 1e6 + X[:, 10] * 1e-3
    X[5, 11] = 1e50
    race, splits = race_after(KNN, X, y, chosen)
    bounds = np.zeros((len(race.blocks), WIDTH), np.int64)
    race._screen(slice(None), bounds, UNBEATABLE)
    labels, exact = np.concatenate([y[test] for _, test in splits]), []
    for part in (X[:, [*chosen, j]] for j in range(1, 24)):
        scores = np.concatenate([knn_probabilities(part[a], y[a], part[b]) for a, b in splits])
        exact.append(errors_by_counting_pairs(labels, scores.round(12)))
    bounds = bounds.ravel()[1:24]
    assert (bounds <= exact).all()
    if kind == "continuous":
        assert np.median(bounds / exact) > 0.8


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("chosen", [[], [7], [7, 2, 9, 12, 13, 14]], ids=len)
def test_the_logistic_screen_bounds_each_margin_from_above(kind, chosen):
    X, y = awkward(kind, 1, n=150, p=48)
    X[:, 10] = 1e6 + X[:, 10] * 1e-3
    X[5, 11] = 1e9
    X[:, 15] = X[:, 7] + 1e-4 * X[:, 15]
    race, _ = race_after(Logistic, X, y, chosen)
    gaps = []
    for fit in (fit for fit in race.fits if fit.whitened):
        flattering, exact = vectors(2, len(race.blocks), fit.n_held_out)
        screen_fold(race.standardised, *fit.whitened, 0, flattering)
        fit.score(race.blocks, np.arange(48), EXACT, exact, 0)
        gaps.append(from_blocks(flattering - exact, 48) * fit.design.signs[fit.n_train :, None])
    assert np.min(np.concatenate(gaps)) >= 0
    if kind == "continuous":
        assert np.median(np.concatenate(gaps)) < 0.05


@pytest.mark.parametrize("kind", KINDS)
def test_a_queue_of_candidates_gets_the_plain_fits(kind):
    X, y = awkward(kind, 2, n=60, p=20)
    race, _ = race_after(Logistic, X, y, [7, 2, 9, 12])
    fit, columns = race.fits[0], np.array([19, 1, 3, 4, 6, 8, 10, 11, 13, 14, 15, 16, 17, 18, 0, 19, 1])
    scores = vectors(len(race.blocks), fit.n_held_out)
    fit.score(race.blocks, columns, EXACT, scores, 0)
    train, held_out = np.split(fit.design.rows, [fit.n_train])
    for j in columns:
        part = X[:, [7, 2, 9, 12, j]]
        expected = logistic_log_odds(part[train], y[train], part[held_out])
        assert_allclose(from_blocks(scores, 20)[:, j], expected, atol=1e-4, rtol=1e-4)
