"""Per-feature (centre, spread) pairs. A constant feature's spread is infinite, so it scales to zero."""

import numpy as np
from numpy.typing import NDArray


def varies(X: NDArray) -> NDArray:
    """Whether each column has two different values, blanks aside."""
    return np.fmax.reduce(X, axis=0) > np.fmin.reduce(X, axis=0)


def by_range(X: NDArray) -> tuple[NDArray, NDArray]:
    low, high = X.min(axis=0), X.max(axis=0)
    return low, np.where(high > low, high - low, np.inf)


def scaled(X: NDArray, centre: NDArray, spread: NDArray) -> NDArray:
    """A C-ordered copy."""
    result = np.subtract(X, centre, order="C")
    result /= spread
    return result


def standardised(X: NDArray, ddof: int = 0) -> tuple[NDArray, NDArray, NDArray]:
    """A C-ordered copy with mean 0 and SD 1, with the mean and SD that were taken out."""
    mean = X.mean(axis=0)
    result = np.subtract(X, mean, order="C")
    sd = np.sqrt(np.einsum("ij,ij->j", result, result) / (len(X) - ddof))
    doubtful = np.flatnonzero(~(sd > 1e-9 * np.abs(mean)))  # the rounding of its mean gives a constant a small SD
    sd[doubtful[(sd[doubtful] == 0) | ~varies(X[:, doubtful])]] = np.inf
    result /= sd
    return result, mean, sd
