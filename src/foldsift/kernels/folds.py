"""The inner folds of a search, as kernels read them. A *slot* is one held-out score: a row in a fold."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.jit import inline
from foldsift.kernels.lanes import Lanes, View, flat, maximum, minimum


class Folds(NamedTuple):
    training: NDArray  # [fold]: its positive training rows, its negative ones, then padding
    n_positive: NDArray
    n_train: NDArray
    held_out: NDArray  # [slot]: its row
    fold_of: NDArray  # [slot]
    starts: NDArray  # [fold]: its first slot, and at the end the number of slots


def folds_for(y: NDArray, splits: list[tuple[NDArray, NDArray]]) -> Folds:
    training = np.zeros((len(splits), len(y)), np.int32)
    for rows, (train, _) in zip(training, splits, strict=True):
        rows[: len(train)] = train[(-y[train]).argsort(kind="stable")]
    sizes = [len(held_out) for _, held_out in splits]
    return Folds(
        training,
        np.array([y[train].sum() for train, _ in splits], np.int64),
        np.array([len(train) for train, _ in splits], np.int64),
        np.concatenate([held_out for _, held_out in splits]).astype(np.int64),
        np.repeat(np.arange(len(splits)), sizes),
        np.cumsum([0, *sizes]),
    )


@inline
def training_rows(folds: Folds, fold: int) -> View:
    return flat(folds.training) + fold * folds.training.shape[1]


@inline
def range_of(x: View, rows: View, count: int) -> tuple[Lanes, Lanes]:
    low = high = x[rows[0]]
    for i in range(1, count):
        low, high = minimum(low, x[rows[i]]), maximum(high, x[rows[i]])
    return low, high
