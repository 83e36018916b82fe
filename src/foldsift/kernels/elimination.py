"""The loops of SVM-RFE. A row of `features` is one feature: its training samples, then the hold-out's."""

import math

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.dot import dot, sum_of
from foldsift.kernels.jit import kernel
from foldsift.kernels.lanes import flat
from foldsift.kernels.svm import improve


@kernel
def standardise_rows(features: NDArray, n_train: int) -> None:
    """Give each row mean 0 and SD 1 over its first `n_train` values. A constant one becomes zeros."""
    n_features, n = features.shape
    for j in range(n_features):
        row, first = flat(features) + j * n, features[j, 0]
        for i in range(n):
            row[i] -= first
        mean = sum_of(row, n_train) / n_train
        for i in range(n):
            row[i] -= mean
        squares = dot(row, row, n_train)
        scale = math.sqrt(n_train / squares) if squares > 0 else 0.0
        for i in range(n):
            row[i] *= scale


@kernel
def weight_sizes(features: NDArray, which: NDArray, dual: NDArray, out: NDArray) -> None:
    """|w| of features[which]. Unlike BLAS, this gives copies of a feature exactly the same weight."""
    for i in range(len(which)):
        out[i] = abs(dot(flat(features) + which[i] * features.shape[1], flat(dual), len(dual)))


@kernel
def drop_singly(
    features: NDArray, gram: NDArray, left: NDArray, bounds: NDArray, last_dual: NDArray, decisions: NDArray,
    signs: NDArray, C: float, dual: NDArray, free: NDArray, scratch: NDArray, work: NDArray,
) -> int:  # fmt: skip
    """Take a step for each row of `decisions`, or stop before a fit that needs more work. Returns the steps taken.

    A step fits, scores the hold-out, moves the weakest feature behind the others in `left` and
    takes it out of `gram`. A weight can have shrunk by at most sqrt(n) times the distance the dual
    has travelled since it was computed, so few need computing again. `bounds` starts at minus
    infinity, and keeps each weight plus the travel up to then.
    """
    (n_rows, n), travel = gram.shape, 0.0
    for step in range(len(decisions)):
        size = len(left) - step
        for i in range(n):
            last_dual[i] = dual[i]
        intercept = improve(gram, signs, C, dual, free, scratch, work)
        if math.isnan(intercept):
            return step
        for row in range(n, n_rows):
            decisions[step, row - n] = dot(flat(gram) + row * n, flat(dual), n) + intercept
        for i in range(n):
            last_dual[i] -= dual[i]
        travel += 1.001 * math.sqrt(n * dot(flat(last_dual), flat(last_dual), n)) + 1e-13

        weakest, least = 0, np.inf
        for i in range(size):
            if flat(bounds)[i] <= least + travel:
                weight = abs(dot(flat(features) + left[i] * n_rows, flat(dual), n))
                bounds[i] = weight + travel
                if weight < least or (weight == least and left[i] > left[weakest]):
                    weakest, least = i, weight
        values = flat(features) + left[weakest] * n_rows
        left[weakest], left[size - 1], bounds[weakest] = left[size - 1], left[weakest], bounds[size - 1]
        for row in range(n_rows):
            entries, value = flat(gram) + row * n, values[row]
            for i in range(n):
                entries[i] -= value * values[i]
    return len(decisions)
