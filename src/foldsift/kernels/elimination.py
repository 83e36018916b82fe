"""The loops of SVM-RFE. A row of `features` is one feature: its training samples, then the hold-out's."""

import math

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.dot import dot, sum_of
from foldsift.kernels.jit import inline, kernel
from foldsift.kernels.lanes import View, flat
from foldsift.kernels.svm import Dual, improve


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


@inline
def grain_of(a: NDArray) -> float:
    """Weights are rounded to this. Features that are equal once scaled then tie, whatever the solver's rounding."""
    total = 1e-200
    for value in a:
        total += abs(value)
    return 1e-13 * total


@inline
def weight_size(features: NDArray, feature: int, a: NDArray, grain: float) -> float:
    return np.rint(abs(dot(flat(features) + feature * features.shape[1], flat(a), len(a))) / grain) * grain


@kernel
def weight_sizes(features: NDArray, which: NDArray, a: NDArray, out: NDArray) -> None:
    """|w| of features[which]."""
    grain = grain_of(a)
    for i in range(len(which)):
        out[i] = weight_size(features, which[i], a, grain)


@inline
def weakest_of(features: NDArray, left: NDArray, size: int, bounds: View, travel: float, a: NDArray) -> int:
    """A weight can have shrunk by at most the travel since it was computed, so few need computing again.

    `bounds` keeps each weight plus the travel up to then. Among equals the last column is the weakest.
    """
    weakest, least, grain = 0, np.inf, grain_of(a)
    for i in range(size):
        if bounds[i] <= least + travel + grain:
            weight = weight_size(features, left[i], a, grain)
            bounds[i] = weight + travel - grain
            if weight < least or (weight == least and left[i] > left[weakest]):
                weakest, least = i, weight
    return weakest


@inline
def subtract_feature(gram: NDArray, values: View) -> None:
    n_rows, n = gram.shape
    for row in range(n_rows):
        entries, value = flat(gram) + row * n, values[row]
        for i in range(n):
            entries[i] -= value * values[i]


@kernel
def drop_singly(
    features: NDArray, gram: NDArray, left: NDArray, bounds: NDArray, change: NDArray, decisions: NDArray, dual: Dual
) -> int:
    """Take a step for each row of `decisions`, or stop before a fit that needs more work. Returns the steps taken.

    A step fits, scores the hold-out, moves the weakest feature behind the others in `left` and takes it out of
    `gram`. `bounds` starts at minus infinity. The travel is sqrt(n) times the distance that the dual has gone.
    """
    (n_rows, n), travel = gram.shape, 0.0
    for step in range(len(decisions)):
        for i in range(n):
            change[i] = dual.a[i]
        intercept = improve(gram, dual)
        if math.isnan(intercept):
            return step
        for row in range(n, n_rows):
            decisions[step, row - n] = dot(flat(gram) + row * n, flat(dual.a), n) + intercept
        for i in range(n):
            change[i] -= dual.a[i]
        travel += 1.001 * math.sqrt(n * dot(flat(change), flat(change), n)) + 1e-13
        last = len(left) - step - 1
        weakest = weakest_of(features, left, last + 1, flat(bounds), travel, dual.a)
        left[weakest], left[last], bounds[weakest] = left[last], left[weakest], bounds[last]
        subtract_feature(gram, flat(features) + left[last] * n_rows)
    return len(decisions)
