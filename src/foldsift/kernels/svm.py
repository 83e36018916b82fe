"""The soft-margin SVM's dual problem on a Gram matrix.

With a = y * alpha: maximise y.a - a'Ka / 2, where sum(a) = 0 and each a lies between 0 and y * C.
Pair steps (SMO) find which samples are free. Newton steps on those then finish in a few moves what
pair steps would crawl through on correlated features or at a large C.
"""

import math

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.dot import dot
from foldsift.kernels.jit import helper, kernel
from foldsift.kernels.lanes import View, flat

TOLERANCE = 1e-9


@helper
def pair_steps(gram: View, n: int, low: View, high: View, a: View, slack: View, tolerance: float, most: int) -> float:
    """Improve the most violating pair, up to `most` times. Returns the intercept, or NaN if not optimal."""
    for _ in range(most):
        i, top, bottom = -1, -np.inf, np.inf
        for t in range(n):
            rising = slack[t] if a[t] < high[t] else -np.inf
            falling = slack[t] if a[t] > low[t] else np.inf
            if rising > top:
                i, top = t, rising
            if falling < bottom:
                bottom = falling
        if top - bottom < tolerance:
            return (top + bottom) / 2
        row_i, j, best_gain, best_curvature = gram + i * n, -1, 0.0, 1.0
        for t in range(n):
            gap = top - slack[t] if a[t] > low[t] else 0.0
            curvature = max(row_i[i] + gram[t * n + t] - 2 * row_i[t], 1e-12)
            if gap * abs(gap) * best_curvature > best_gain * curvature:
                j, best_gain, best_curvature = t, gap * gap, curvature
        room_i, room_j = high[i] - a[i], a[j] - low[j]
        move = min((top - slack[j]) / best_curvature, room_i, room_j)
        a[i] = high[i] if move == room_i else a[i] + move
        a[j] = low[j] if move == room_j else a[j] - move
        row_j = gram + j * n
        for t in range(n):
            slack[t] -= move * (row_i[t] - row_j[t])
    return np.nan


@helper
def newton_step(
    gram: View, n: int, low: View, high: View, a: View, slack: View, scale: float, free: View, work: View
) -> bool:
    """Move the free samples towards their optimum. Returns whether a bound stopped the move."""
    m = 0
    for t in range(n):
        if low[t] < a[t] < high[t]:
            free[m] = t
            m += 1
    if m < 2:
        return False
    step, ones, factor = work, work + n, work + 2 * n
    # Adding a constant leaves moves that sum to zero as they are. With the small ridge, a direction
    # in which the objective is linear gets a long step, which ends at a bound.
    for i in range(m):
        row = factor + i * m
        for j in range(i):
            row[j] = (gram[free[i] * n + free[j]] + scale - dot(row, factor + j * m, j)) * factor[j * m + j]
        pivot = gram[free[i] * (n + 1)] + scale - dot(row, row, i)
        row[i] = 1 / math.sqrt(max(pivot, 0.0) + 1e-11 * scale)
        step[i] = (slack[free[i]] - slack[free[0]] - dot(row, step, i)) * row[i]
        ones[i] = (1.0 - dot(row, ones, i)) * row[i]
    intercept = dot(step, ones, m) / dot(ones, ones, m)
    for i in range(m):
        step[i] -= intercept * ones[i]
    total = 0.0
    for i in range(m - 1, -1, -1):
        step[i] *= factor[i * m + i]
        total += step[i]
        for j in range(i):
            step[j] -= step[i] * factor[i * m + j]

    share, blocked = 1.0, -1
    for i in range(m):
        step[i] -= total / m
        room = (high[free[i]] if step[i] > 0 else low[free[i]]) - a[free[i]]
        if abs(step[i]) * share > abs(room):
            share, blocked = room / step[i], i
    for i in range(m):
        t = free[i]
        moved = min(max(a[t] + share * step[i], low[t]), high[t])
        if i == blocked:
            moved = high[t] if step[i] > 0 else low[t]
        move, a[t], row = moved - a[t], moved, gram + t * n
        for other in range(n):
            slack[other] -= move * row[other]
    return blocked >= 0


@kernel
def improve(gram: NDArray, signs: NDArray, C: float, dual: NDArray, free: NDArray, scratch: NDArray) -> float:
    """One bounded round of work on `dual`. Returns the intercept once it is optimal, and NaN before."""
    n, K, a = len(signs), flat(gram), flat(dual)
    low, high, slack, work = flat(scratch), flat(scratch) + n, flat(scratch) + 2 * n, flat(scratch) + 3 * n
    scale, weight = 1e-300, 0.0
    for t in range(n):
        low[t], high[t] = min(0.0, signs[t] * C), max(0.0, signs[t] * C)
        slack[t] = signs[t] - dot(K + t * n, a, n)
        scale, weight = max(scale, K[t * n + t]), weight + abs(a[t])
    tolerance = max(TOLERANCE, 1e-15 * scale * weight)  # the slacks are no more precise than this
    for _ in range(2):
        for _drop in range(16):
            if not newton_step(K, n, low, high, a, slack, scale, flat(free), work):
                break
        intercept = pair_steps(K, n, low, high, a, slack, tolerance, n // 2 + 8)
        if not math.isnan(intercept):
            break
    return intercept


@kernel
def weight_sizes(features: NDArray, which: NDArray, dual: NDArray, out: NDArray) -> None:
    """|w| of features[which]. Unlike BLAS, this gives copies of a feature exactly the same weight."""
    for i in range(len(which)):
        out[i] = abs(dot(flat(features) + which[i] * features.shape[1], flat(dual), len(dual)))
