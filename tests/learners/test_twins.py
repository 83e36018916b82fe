"""Each compiled learner against its plain twin."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, xlogy
from sklearn.svm import SVC

from foldsift import KNN, MLP, Logistic, NaiveBayes
from foldsift.core.scaling import standardised
from foldsift.kernels.blocks import from_blocks, to_blocks, vectors
from foldsift.kernels.c45 import best_cuts
from foldsift.kernels.ranking import sorting_network
from foldsift.methods.learners.dual import fit_linear_svm
from foldsift.methods.learners.primal import fit_tall_svm
from tests.reference.bayes import bayes_log_odds
from tests.reference.c45 import best_cut
from tests.reference.knn import knn_probabilities
from tests.reference.logistic import logistic_log_odds
from tests.reference.mlp import mlp_probabilities
from tests.reference.svm import best_intercepts, svm_weights
from tests.samples import KINDS, awkward, base


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("width", [1, 2, 6, 21])
@pytest.mark.parametrize("n_train", [4, 28])
def test_bayes_and_knn(kind, width, n_train):
    X, y = awkward(kind, 0)
    X, y[:2] = X[:, -width:], (0, 1)
    train = X[:n_train], y[:n_train]
    assert_allclose(NaiveBayes().fit(*train).predict_proba(X)[:, 1], expit(bayes_log_odds(*train, X)), atol=1e-9)
    assert_allclose(KNN().fit(*train).predict_proba(X)[:, 1], knn_probabilities(*train, X), atol=1e-12)


@pytest.mark.parametrize("levels", [4, 12, 40, 10**6])
def test_bayes_log_odds_on_coarse_and_fine_grids(levels):
    X, y = base(levels, n=300, p=9, shift=1)
    X = np.rint(X.clip(-3, 4) * levels / 7)  # this leaves both zero and minus zero
    assert_allclose(NaiveBayes().fit(X, y).decision_function(X), bayes_log_odds(X, y, X), atol=1e-9)


@pytest.mark.parametrize("learner", [KNN, NaiveBayes])
def test_the_order_of_the_rows_changes_no_bit(learner):
    X, y = awkward("integer", 1, p=7)
    order = np.random.default_rng(0).permutation(len(y))
    assert_array_equal(
        learner().fit(X, y).predict_proba(X)[order], learner().fit(X[order], y[order]).predict_proba(X[order])
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("width", [1, 3, 21, 60])
def test_logistic(kind, width):
    X, y = awkward(kind, 0, p=60)
    X = X[:, -width:]
    found = Logistic().fit(X[:28], y[:28]).decision_function(X)
    assert_allclose(found, logistic_log_odds(X[:28], y[:28], X), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("flipped", [0, 1], ids=["same class", "opposite class"])
def test_wide_logistic_with_a_repeated_sample(flipped):
    X, y = base(n=20, p=40, shift=1)
    X[7], y[7] = X[3], y[3] ^ flipped
    assert_allclose(Logistic().fit(X, y).decision_function(X), logistic_log_odds(X, y, X), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("width", "C"), [(1, 1), (3, 0.01), (8, 10)])
def test_the_svm_for_tall_data(kind, width, C):
    X, y = awkward(kind, 0, p=60)
    X = standardised(X[:, -width:])[0]
    weights, intercept = fit_tall_svm(X, y, C)
    assert_allclose(weights, svm_weights(X, y, C), atol=1e-4)
    assert min(best_intercepts(X, y, weights)) - 1e-4 <= intercept <= max(best_intercepts(X, y, weights)) + 1e-4


@pytest.mark.parametrize("kind", KINDS)
def test_cuts(kind):
    X, y = awkward(kind, 2)
    n, left, blocks = len(y), np.arange(len(y) + 1), to_blocks(X)
    counts = np.bincount(y)
    sizes_term = xlogy(n, n) - xlogy(counts, counts).sum() - xlogy(left, left) - xlogy(n - left, n - left)
    cuts = vectors(len(blocks), 3)
    best_cuts(blocks, left[:-1], y, 2.5, sizes_term, sorting_network(n), vectors(n), vectors(n, dtype=np.int64), cuts)
    assert_allclose(from_blocks(cuts, X.shape[1]).T, [best_cut(x, y, 2.5) for x in X.T], atol=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_mlp(seed):
    X, y = base(seed, p=12, shift=1)
    found = MLP(random_state=seed).fit(X[:30], y[:30]).predict_proba(X)[:, 1]
    assert_allclose(found, mlp_probabilities(X[:30], y[:30], X, seed), atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("width", "C"), [(1, 1), (3, 0.01), (3, 10), (60, 1)])
def test_svm(kind, width, C):
    X, y = awkward(kind, 0, p=60)
    X = X[:, -width:]
    weights, intercept = fit_linear_svm(X, y, C)
    assert_allclose(weights, svm_weights(X, y, C), atol=2e-5)
    assert intercept == pytest.approx(np.mean(best_intercepts(X, y, weights)), abs=1e-6)
    # libsvm keeps its kernel in float32. On heavy tails that moves its own intercept, by 0.004 at width 3 and C = 10.
    if kind != "heavy-tailed":
        assert intercept == pytest.approx(SVC(kernel="linear", C=C, tol=1e-9).fit(X, y).intercept_[0], abs=1e-3)


def test_a_feature_that_is_zero_in_every_control_gives_finite_scores():
    X, y = base()
    X[y == 0, 2] = 0
    model = NaiveBayes().fit(X, y)
    assert np.isfinite(model.decision_function(X * 50)).all()
    assert np.isfinite(model.predict_proba(X * 50)).all()
