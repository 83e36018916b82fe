import numpy as np
import pytest
from numpy.testing import assert_allclose

from foldsift import LDA, Panel
from foldsift.methods.discriminant import Candidates, nuisance_basis
from tests.reference.lda import lda_scores
from tests.reference.panel import panel_by_trying_each_feature
from tests.samples import KINDS, awkward, base

shapes = pytest.mark.parametrize("p", [21, 60], ids=["tall", "wide"])
kinds = pytest.mark.parametrize("kind", KINDS)


@kinds
@shapes
def test_the_search_equals_trying_each_feature(kind, p):
    X, y = awkward(kind, 0, p=p)
    X = X[:, :-1]  # rounding decides between duplicates
    order, weights = panel_by_trying_each_feature(X, y, 12)
    assert Panel(12).fit(X, y).order_.tolist() == order
    assert_allclose(Candidates.of(X, nuisance_basis(36, None))[0].search(y - y.mean(), 12)[1][-1], weights, rtol=1e-7)


@kinds
def test_the_search_sets_batches_and_covariates_aside(kind):
    X, y = awkward(kind, 1)
    X, batches, age = X[:, :-1], np.arange(36) % 3, y + np.random.default_rng(0).normal(size=36)
    order, _ = panel_by_trying_each_feature(X, y, 8, [batches == 1, batches == 2, age])
    assert Panel(8).fit(X, y, batches=batches, covariates=age[:, None]).order_.tolist() == order


def test_a_marker_of_the_batch_is_not_picked():
    X, y = base(n=100, shift=1.2)
    batches = np.where(np.arange(100) < 20, 1 - y, y)
    X[:, 5] += 5 * batches
    assert Panel(1).fit(X, y).order_.tolist() == [5]
    assert Panel(1).fit(X, y, batches=batches).order_.tolist() == [1]


def test_constants_are_never_picked():
    X, y = base(p=6)
    X[:, 3:] = 0.1
    assert sorted(Panel(5).fit(X, y).order_) == [0, 1, 2]


@kinds
@shapes
@pytest.mark.parametrize("n_batches", [1, 3])
def test_lda_equals_its_definition(kind, p, n_batches):
    (X, y), new, batches = awkward(kind, 0, p=p), awkward(kind, 1, p=p)[0], np.arange(36) % n_batches
    fitted = LDA(0.6).fit(X, y, batches if n_batches > 1 else None)
    assert_allclose(fitted.decision_function(new), lda_scores(X, y, new, 0.6, batches), rtol=1e-7, atol=1e-9)
    if n_batches == 1:
        assert sum(fitted.decision_function(X[y == code]).mean() for code in (0, 1)) == pytest.approx(0, abs=1e-9)
