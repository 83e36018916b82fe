"""Comparing two methods on the same cross-validation folds."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr

from foldsift.core.citations import Citation

CITATION = Citation(
    "Nadeau and Bengio 2003",
    "Nadeau C, Bengio Y. Inference for the generalization error. Machine Learning, 2003.",
)


def corrected_t_test(differences: NDArray) -> float:
    """The two-sided p-value that differences[repeat, fold] average zero.

    Folds share training samples, so their differences are correlated. The variance is widened by
    the ratio of held-out to training samples (Nadeau and Bengio 2003).
    """
    n, n_folds = differences.size, differences.shape[1]
    variance = differences.var(ddof=1) * (1 / n + 1 / (n_folds - 1))
    if not differences.any():
        return 1.0
    with np.errstate(divide="ignore"):
        return float(2 * stdtr(n - 1, -abs(differences.mean()) / np.sqrt(variance)))


def holm(p_values: ArrayLike) -> NDArray:
    """Adjusted for their number. A NaN is no test, and stays."""
    p = np.asarray(p_values, float)
    order, adjusted = p.argsort()[: np.isfinite(p).sum()], np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
