"""The permutation test."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def shuffled_labels(y: NDArray, groups: NDArray, seed: int) -> NDArray:
    """Labels move within a group that holds both classes, and between whole groups otherwise."""
    rng, shuffled = np.random.default_rng(seed), y.copy()
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    pure = [rows for rows in members if y[rows].min() == y[rows].max()]
    for rows in members:
        shuffled[rows] = rng.permutation(y[rows])
    for rows, source in zip(pure, rng.permutation(len(pure)), strict=True):
        shuffled[rows] = y[pure[source][0]]
    return shuffled


def p_value(observed: float, null: ArrayLike) -> float:
    """The real labels count as one of the permutations, so it is never zero."""
    return float((1 + np.sum(np.asarray(null) >= observed - 1e-12)) / (1 + np.size(null)))
