import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from foldsift.core.metrics import auc
from foldsift.kernels.blocks import to_blocks
from foldsift.kernels.ranking import board_for, judge, sorting_network
from tests.reference.ranking import errors_by_counting_pairs


def judged(y, scores, by_sorting, n_seen=None):
    blocks = to_blocks(scores)
    errors = np.zeros_like(blocks[:, 0], np.int64)
    judge(blocks, n_seen or len(y), by_sorting, board_for(y), errors, 10**6)
    return errors.ravel().tolist()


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
    assert judged(y, scores, by_sorting=True) == [errors_by_counting_pairs(y, column) for column in scores.T]
    assert auc(y, scores[:, 0]) == pytest.approx(roc_auc_score(y, scores[:, 0]))


@pytest.mark.parametrize("n_seen", [2, 77, 200])
def test_counting_by_bins_is_a_lower_bound_and_a_close_one(n_seen):
    rng = np.random.default_rng(n_seen)
    y = np.arange(200) % 2
    scores = rng.normal(size=(200, 48)) + y[:, None]
    scores[:, 16:32] = rng.standard_cauchy((200, 16)) ** 5 * np.geomspace(1e-200, 1e200, 16)
    scores[:, 32:] = rng.choice([-1e300, 0, 1, 1 + 1e-15, 1e300], (200, 16))
    counted = np.array([errors_by_counting_pairs(y[:n_seen], column[:n_seen]) for column in scores.T])
    bounds = np.array(judged(y, scores, by_sorting=False, n_seen=n_seen))
    assert (bounds <= counted).all()
    assert (bounds[:16] >= 0.97 * counted[:16]).all()
