import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from scipy.stats import ttest_ind
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler, scale

from foldsift import Consensus, Lasso, Ridge, TTest
from foldsift.core.splits import stratified_splits
from foldsift.kernels.lasso import fit_lasso
from foldsift.methods.selectors import greedy, lasso
from tests.reference.lasso import lasso_weights
from tests.samples import base
from tests.test_splits import replicates


def test_t_is_scipys_and_a_constant_is_never_kept():
    X, y = base()
    assert_allclose(TTest().fit(X, y).scores_, np.abs(ttest_ind(X[y == 1], X[y == 0]).statistic))
    X[:, 2:] = 1
    assert TTest().fit(X, y).subsets_[0].tolist() == [1, 0]


@pytest.mark.parametrize("p", [5, 200])
def test_ridge_is_scikit_learns(p):
    X, y = base(p=p)
    theirs = LogisticRegression(C=0.1, tol=1e-12, max_iter=1000).fit(scale(X), y)
    assert_allclose(Ridge().fit(X, y).decision_function(X), theirs.decision_function(scale(X)), atol=1e-5)


@pytest.mark.parametrize("penalty", [0.2, 0.01])
def test_the_lasso_kernel_equals_its_twin(penalty):
    X, y = base(shift=1.5)
    features, beta = np.vstack([np.ones(40), scale(X).T]).copy(), np.zeros(31)
    fit_lasso(features, y, 40 * penalty, beta, np.empty(34 * 41))
    assert_allclose(beta, lasso_weights(scale(X), y, penalty), atol=2e-3)


def test_lasso_keeps_the_features_of_the_penalty_with_least_held_out_loss():
    X, y = base(n=60, p=80, shift=1.5)
    fitted = Lasso(cv=3).fit(X, y)
    assert set(fitted.subsets_[0]) == set(np.flatnonzero(lasso_weights(scale(X), y, fitted.penalty_)[1:]))

    def loss(penalty):
        total = 0
        for train, test in stratified_splits(y, None, 3, 0):
            Z = StandardScaler().fit(X[train]).transform(X)
            beta = lasso_weights(Z[train], y[train], penalty)
            total += log_loss(y[test], expit(beta[0] + Z[test] @ beta[1:]), normalize=False)
        return total

    ratio = lasso.SHARES[1] / lasso.SHARES[0]
    assert loss(fitted.penalty_) < min(loss(fitted.penalty_ * ratio), loss(fitted.penalty_ / ratio))


def test_consensus_ranks_by_count_and_then_by_t():
    X, y = base(p=200)
    fitted, t = Consensus(size=200).fit(X, y), TTest().fit(X, y).scores_
    assert fitted.subsets_[0].tolist() == sorted(range(200), key=lambda j: (-fitted.counts_[j], -t[j]))
    assert (fitted.subsets_[0][0], fitted.counts_[1]) == (1, 50)


def test_consensus_subsamples_and_splits_whole_patients(monkeypatch):
    data, seen = replicates(0), []
    monkeypatch.setattr(greedy, "stratified_splits", lambda *args: seen.append(args[1]) or stratified_splits(*args))
    Consensus(n_subsamples=5).fit(data.X, data.y, data.groups)
    assert [np.unique(groups, return_counts=True)[1].tolist() for groups in seen] == [[3] * 14] * 5
