"""Whether several methods rank alike over a few datasets."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import permutation_test

RESAMPLES = 50_000  # three methods on up to six datasets are counted in full


def friedman_test(ranks: NDArray) -> tuple[float, float]:
    """Friedman's statistic for ranks[dataset, method], and its p-value from shuffling within datasets.

    The chi-squared approximation needs more than ten datasets; with four it gives 0.0498 where 0.069 is right.
    """
    centred = ranks - ranks.mean()
    if not centred.any():
        return 0.0, 1.0
    scale = (ranks.shape[1] - 1) / np.square(centred).sum()

    def statistic(*methods: NDArray, axis: int) -> NDArray:
        return scale * sum(np.square(method.sum(axis=axis)) for method in methods)

    test = permutation_test(
        centred.T, statistic, permutation_type="samples", n_resamples=RESAMPLES, alternative="greater", batch=5000,
        rng=np.random.default_rng(0),
    )  # fmt: skip
    return float(test.statistic), float(test.pvalue)
