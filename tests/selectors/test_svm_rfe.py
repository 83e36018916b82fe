import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import RFE
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from foldsift import SVMRFE, LinearSVM
from foldsift.core.splits import holdout_split
from foldsift.methods.learners import dual, primal
from foldsift.methods.selectors.elimination import Elimination
from tests.reference.elimination import chain_by_refitting
from tests.samples import base, embedded


@pytest.mark.parametrize("name", ["colon", "shipp_dlbcl_fl", "lung_1543genes"])
def test_the_ranking_is_scikit_learns(name):
    X, y = scale(embedded(name).X), embedded(name).y
    theirs = RFE(SVC(kernel="linear", tol=1e-9), n_features_to_select=1).fit(X, y).ranking_
    ours = SVMRFE(n_features_to_select=1).fit(X, y).ranking_
    assert_array_equal(ours.argsort()[:20], theirs.argsort()[:20])
    assert (ours == theirs).mean() >= 0.99


def test_features_dropped_together_share_a_rank():
    X, y = base(shift=1)
    theirs = RFE(SVC(kernel="linear", tol=1e-9), n_features_to_select=4, step=7).fit(scale(X), y)
    ours = SVMRFE(step=7, n_features_to_select=4).fit(X, y)
    assert_array_equal(ours.ranking_, theirs.ranking_)
    assert_array_equal(ours.get_support(), theirs.get_support())


@pytest.mark.parametrize("step", [1, 0.25, 0.5])
@pytest.mark.parametrize("seed", range(2))
def test_the_chain_and_its_best_subset_equal_those_of_refitting(step, seed):
    X, y = base(seed, n=60, p=120, shift=1.5)
    split = holdout_split(y, None, 0.25, seed)
    chain, plain = Elimination(X, y, 1, split).chain(step), chain_by_refitting(X, y, *split, step % 1)
    errors, losses, sizes, _ = zip(*plain, strict=True)
    assert (chain.errors, chain.sizes) == (list(errors), list(sizes))
    assert_allclose(chain.losses, losses, atol=1e-2)
    assert set(SVMRFE(step=step, random_state=seed).fit(X, y).subsets_[0]) == min(plain)[3]


@pytest.mark.parametrize("step", [1, 0.3])
def test_of_two_copies_the_first_outlasts_the_second(step):
    X, y = base(p=200)
    X[:, 100:] = X[:, :100]
    ranking = SVMRFE(step=step, n_features_to_select=1).fit(X, y).ranking_
    assert ranking[1] == 1
    assert (ranking[:100] <= ranking[100:]).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("p", [3, 30])
def test_a_huge_c_on_overlapping_unscaled_classes_converges(p):
    X, y = base(n=200, p=p, shift=1)
    assert SVMRFE(C=1e5, n_features_to_select=1).fit(1e5 + 1e4 * X, y).ranking_[1] == 1


def test_the_solver_warns_at_its_limit(monkeypatch):
    monkeypatch.setattr(dual, "MAX_ROUNDS", 1)
    X, y = base(n=400, shift=0.2)
    with pytest.warns(ConvergenceWarning, match="smaller C"):
        assert np.isfinite(LinearSVM(C=1e5).fit(X, y).decision_function(X)).all()


@pytest.mark.parametrize("step", [1, 0.3])
def test_tall_data_is_eliminated_alike_without_a_gram_matrix(step, monkeypatch):
    X, y = base(n=120, p=12, shift=1)
    X[:, 11], split = X[:, 4], (np.arange(90), np.arange(90, 120))
    on_gram = Elimination(X, y, 1, split).chain(step)
    monkeypatch.setattr(primal, "MOST_FOR_GRAM", 50)
    elimination = Elimination(X, y, 1, split)
    tall = elimination.chain(step)
    assert not hasattr(elimination, "gram")
    assert (tall.order.tolist(), tall.sizes, tall.errors) == (on_gram.order.tolist(), on_gram.sizes, on_gram.errors)
    assert tall.losses == pytest.approx(on_gram.losses, abs=1e-4)


@pytest.mark.parametrize("step", [1, 0.2])
def test_features_that_are_equal_once_scaled_are_ranked_by_column(step):
    X, y = base(p=60, shift=1)
    X[:, 30:] = 0
    X[3, 30:45], X[8, 45:] = np.arange(1, 16) * 7, np.arange(15, 0, -1) / 3
    order = Elimination(X, y, 1).chain(step).order
    for copies in (order[(order >= 30) & (order < 45)], order[order >= 45]):
        assert copies.tolist() == sorted(copies)
