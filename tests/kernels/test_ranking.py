import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from foldsift.core.metrics import auc
from foldsift.kernels.blocks import to_blocks, vectors
from foldsift.kernels.logistic import count_errors
from foldsift.kernels.ranking import sorting_network
from tests.reference.ranking import errors_by_counting_pairs


@pytest.mark.parametrize("n", [1, 2, 3, 7, 16, 33, 100])
def test_the_network_sorts(n):
    values = np.random.default_rng(n).integers(10, size=(n, 200))
    expected = np.sort(values, axis=0)
    for pair in sorting_network(n):
        values[pair] = np.sort(values[pair], axis=0)
    assert (values == expected).all()


@pytest.mark.parametrize("n_levels", [1, 3, 10_000])
@pytest.mark.parametrize("n_cases", [1, 12])
def test_errors_equal_the_pairs_counted_one_by_one(n_levels, n_cases):
    rng = np.random.default_rng(0)
    scores, y = rng.integers(n_levels, size=(30, 32)).astype(float), (rng.permutation(30) < n_cases).astype(int)
    margins = to_blocks(scores * (2 * y - 1)[:, None])
    errors = np.zeros_like(margins[:, 0], np.int64)
    count_errors(margins, y, sorting_network(30), vectors(30), vectors(30, dtype=np.int64), errors, 10**6)
    assert errors.ravel().tolist() == [errors_by_counting_pairs(y, column) for column in scores.T]
    assert auc(y, scores[:, 0]) == pytest.approx(roc_auc_score(y, scores[:, 0]))
