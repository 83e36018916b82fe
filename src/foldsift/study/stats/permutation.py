"""The permutation test."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray


def shuffled_labels(y: NDArray, groups: NDArray, seed: int, batches: NDArray | None = None) -> NDArray:
    """Labels move within a group that holds both classes, and between whole groups otherwise; never between batches."""
    return shuffles(y, groups, [seed], batches)[0]


def shuffles(y: NDArray, groups: NDArray, seeds: Sequence[int], batches: NDArray | None = None) -> NDArray:
    """A row of `shuffled_labels` for each seed."""
    pools, found = _pools(y, groups, np.zeros(len(y), int) if batches is None else batches), np.tile(y, (len(seeds), 1))
    for shuffled, rng in zip(found, map(np.random.default_rng, seeds), strict=True):
        for rows, sizes, labels in pools:
            shuffled[rows] = np.repeat(rng.permutation(labels), sizes)
    return found


def _pools(y: NDArray, groups: NDArray, batches: NDArray) -> list[tuple[NDArray, NDArray, NDArray]]:
    """The sets of units that exchange labels. Each has their rows, in order, and each unit's size and label."""
    order, mixed, alike = groups.argsort(kind="stable"), [], defaultdict(list)
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        if len(rows) == 1 or y[rows].min() == y[rows].max():
            alike[frozenset(batches[rows].tolist())].append(rows)
        else:
            mixed += [list(rows[batches[rows] == batch, None]) for batch in np.unique(batches[rows])]
    return [
        (np.concatenate(units), np.array([*map(len, units)]), y[[unit[0] for unit in units]])
        for units in (*mixed, *alike.values())
    ]


def p_value(observed: float, null: ArrayLike) -> float:
    """The real labels count as one of the permutations, so it is never zero."""
    return float((1 + np.sum(np.asarray(null) >= observed - 1e-12)) / (1 + np.size(null)))
