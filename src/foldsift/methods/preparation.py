"""Filling blanks, from training samples."""

import numpy as np
from numpy.typing import NDArray


def medians(X: NDArray) -> NDArray:
    """Each column's median, blanks aside; 0 for a column of blanks."""
    ordered, count = np.sort(X, axis=0), (~np.isnan(X)).sum(axis=0)
    middle = np.take_along_axis(ordered, np.stack([np.maximum(count - 1, 0) // 2, count // 2]), axis=0)
    return np.where(count > 0, middle.mean(axis=0), 0.0)


def imputed(X: NDArray, training: NDArray) -> NDArray:
    """X with its blanks set to the medians of `training`."""
    blank = np.isnan(X)
    incomplete = np.flatnonzero(blank.any(axis=0))
    if not len(incomplete):
        return X
    fill = np.zeros(X.shape[1])
    fill[incomplete] = medians(training[:, incomplete])
    return np.where(blank, fill, X)
