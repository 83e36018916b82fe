"""The permutation test."""

from collections import defaultdict

import numpy as np
from numpy.typing import ArrayLike, NDArray


def shuffled_labels(y: NDArray, groups: NDArray, seed: int, batches: NDArray | None = None) -> NDArray:
    """Labels move within a group that holds both classes, and between whole groups otherwise; never between batches."""
    rng, shuffled, batches = (
        np.random.default_rng(seed),
        y.copy(),
        np.zeros(len(y), int) if batches is None else batches,
    )
    order = groups.argsort(kind="stable")
    alike = defaultdict(list)
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        if len(rows) == 1 or y[rows].min() == y[rows].max():
            alike[frozenset(batches[rows].tolist())].append(rows)
        else:
            for part in (rows[batches[rows] == batch] for batch in np.unique(batches[rows])):
                shuffled[part] = rng.permutation(y[part])
    for pure in alike.values():
        for rows, source in zip(pure, rng.permutation(len(pure)), strict=True):
            shuffled[rows] = y[pure[source][0]]
    return shuffled


def p_value(observed: float, null: ArrayLike) -> float:
    """The real labels count as one of the permutations, so it is never zero."""
    return float((1 + np.sum(np.asarray(null) >= observed - 1e-12)) / (1 + np.size(null)))
