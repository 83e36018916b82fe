"""The soft-margin SVM's dual problem on a Gram matrix.

With a = y * alpha: maximise y.a - a'Ka / 2, where sum(a) = 0 and each a lies between 0 and y * C.
Pair steps (SMO) find which samples are free. Newton steps on those then finish in a few moves what
pair steps would crawl through on correlated features or at a large C.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.blocks import vectors
from foldsift.kernels.cholesky import backward, factorise, forward, stride_for
from foldsift.kernels.dot import dot
from foldsift.kernels.jit import helper, inline, kernel
from foldsift.kernels.lanes import WIDTH, View, flat, lanes

TOLERANCE = 1e-9
MOST_STOPS = 48  # at bounds, before the free samples' matrix is factorised again


class Dual(NamedTuple):
    """One problem, with room to work on it."""

    signs: NDArray
    low: NDArray
    high: NDArray
    a: NDArray
    slack: NDArray  # y - Ka
    free: NDArray  # the samples between their bounds; what follows has an entry for each of them
    moved: NDArray
    step: NDArray
    pull: NDArray  # their slacks, times L^-1
    normals: NDArray  # likewise, and orthonormal: the directions in which they may not move
    factor: NDArray


def dual_for(y: NDArray, C: float) -> Dual:
    n, signs = len(y), 2.0 * y - 1
    a, slack, moved, step, pull = np.zeros((5, n))
    return Dual(
        signs, np.minimum(signs * C, 0), np.maximum(signs * C, 0), a, slack, np.empty(n, np.int64), moved, step, pull,
        np.empty((MOST_STOPS + 1, n)), vectors(n * (n // WIDTH + 2)),
    )  # fmt: skip


@inline
def intercept_of(dual: Dual) -> float:
    """With no free sample a range of intercepts is optimal; take its middle. Rounding frees none."""
    top, bottom, near = -np.inf, np.inf, 0.0
    for t in range(len(dual.a)):
        near = max(near, 1e-9 * abs(dual.a[t]))
    for t in range(len(dual.a)):
        if dual.a[t] < dual.high[t] - near:
            top = max(top, dual.slack[t])
        if dual.a[t] > dual.low[t] + near:
            bottom = min(bottom, dual.slack[t])
    return (top + bottom) / 2


@helper
def pair_steps(gram: View, dual: Dual, tolerance: float, most: int) -> float:
    """Improve the most violating pair, up to `most` times. Returns the intercept, or NaN if not optimal."""
    n, low, high, a, slack = len(dual.a), flat(dual.low), flat(dual.high), flat(dual.a), flat(dual.slack)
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
            return intercept_of(dual)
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


@inline
def factorise_free(gram: View, dual: Dual, m: int, scale: float) -> None:
    """Adding a constant leaves moves that sum to zero as they are.

    With the small ridge, a direction in which the objective is linear gets a long step, which ends at a bound.
    """
    free, stride = flat(dual.free), stride_for(m)
    for j in range(m):
        column, row = flat(dual.factor) + j * stride, gram + free[j] * len(dual.a)
        for i in range(j // (2 * WIDTH) * 2 * WIDTH, m):
            column[i] = row[free[i]] + scale
        for i in range(m, stride):
            column[i] = 0.0
    factorise(lanes(dual.factor), m, 1e-11 * scale)


@inline
def take_out(direction: View, vector: View, m: int) -> None:
    along = dot(direction, vector, m)
    for i in range(m):
        vector[i] -= along * direction[i]


@helper
def forbid(stopped: int, count: int, dual: Dual, m: int) -> None:
    """Add one to the `count` normals: that this free sample stays, or for -1, that the sum does."""
    normal = flat(dual.normals) + count * len(dual.a)
    for i in range(m):
        normal[i] = 1.0 if stopped < 0 or i == stopped else 0.0
    forward(lanes(dual.factor), m, normal)
    for earlier in range(count):
        take_out(flat(dual.normals) + earlier * len(dual.a), normal, m)
    inverse = 1 / math.sqrt(dot(normal, normal, m) + 1e-300)
    for i in range(m):
        normal[i] *= inverse
    take_out(normal, flat(dual.pull), m)


@inline
def move_until_stopped(dual: Dual, m: int) -> int:
    """Along the step that the pull gives. Returns the free sample that reached a bound, or -1."""
    free, moved, step, low, high = flat(dual.free), flat(dual.moved), flat(dual.step), flat(dual.low), flat(dual.high)
    backward(lanes(dual.factor), m, flat(dual.pull), step)
    total, n_moving, share, stopped = 0.0, 0, 1.0, -1
    for i in range(m):
        if low[free[i]] < moved[i] < high[free[i]]:
            total, n_moving = total + step[i], n_moving + 1
    for i in range(m):
        step[i] = step[i] - total / n_moving if low[free[i]] < moved[i] < high[free[i]] else 0.0
        room = (high[free[i]] if step[i] > 0 else low[free[i]]) - moved[i]
        if abs(step[i]) * share > abs(room):
            share, stopped = room / step[i], i
    for i in range(m):
        moved[i] = min(max(moved[i] + share * step[i], low[free[i]]), high[free[i]])
        dual.pull[i] *= 1 - share
    if stopped >= 0:
        moved[stopped] = high[free[stopped]] if step[stopped] > 0 else low[free[stopped]]
    return stopped


@helper
def newton_steps(gram: View, dual: Dual, scale: float) -> None:
    """Move the free samples towards their optimum. One that reaches a bound stays there, and the rest go on."""
    n, free, slack, m = len(dual.a), flat(dual.free), flat(dual.slack), 0
    for t in range(n):
        if dual.low[t] < dual.a[t] < dual.high[t]:
            free[m] = t
            dual.moved[m], dual.pull[m], m = dual.a[t], slack[t] - slack[free[0]], m + 1
    if m < 2:
        return
    factorise_free(gram, dual, m, scale)
    forward(lanes(dual.factor), m, flat(dual.pull))
    stopped = np.int64(-1)
    for count in range(min(MOST_STOPS + 1, m - 1)):
        forbid(stopped, count, dual, m)
        stopped = move_until_stopped(dual, m)
        if stopped < 0:
            break
    for i in range(m):
        move, row = dual.moved[i] - dual.a[free[i]], gram + free[i] * n
        dual.a[free[i]] = dual.moved[i]
        for other in range(n):
            slack[other] -= move * row[other]


@kernel
def improve(gram: NDArray, dual: Dual) -> float:
    """One bounded round of work on `dual.a`. Returns the intercept once it is optimal, and NaN before."""
    n, K, scale, weight = len(dual.a), flat(gram), 1e-300, 0.0
    for t in range(n):
        dual.slack[t] = dual.signs[t] - dot(K + t * n, flat(dual.a), n)
        scale, weight = max(scale, K[t * n + t]), weight + abs(dual.a[t])
    tolerance = max(TOLERANCE, 1e-15 * scale * weight)  # the slacks are no more precise than this
    for turn in range(4):
        newton_steps(K, dual, scale)
        intercept = pair_steps(K, dual, tolerance, 4 + turn * turn * n // 16)
        if not math.isnan(intercept):
            break
    return intercept
