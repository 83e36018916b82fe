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
from foldsift.kernels.lanes import WIDTH, View, flat, fma, lanes, splat

TOLERANCE = 1e-9


@helper
def intercept_of(n: int, low: View, high: View, a: View, slack: View) -> float:
    """With no free sample a range of intercepts is optimal; take its middle. Rounding frees none."""
    top, bottom, near = -np.inf, np.inf, 0.0
    for t in range(n):
        near = max(near, 1e-9 * abs(a[t]))
    for t in range(n):
        if a[t] < high[t] - near:
            top = max(top, slack[t])
        if a[t] > low[t] + near:
            bottom = min(bottom, slack[t])
    return (top + bottom) / 2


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
            return intercept_of(n, low, high, a, slack)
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
    # The right-hand sides are two more rows of the matrix, so factorising also substitutes forward.
    # Adding a constant leaves moves that sum to zero as they are. With the small ridge, a direction
    # in which the objective is linear gets a long step, which ends at a bound.
    height = (m + 1) // WIDTH + 1
    stride, step, factor = height * WIDTH, flat(work), flat(work + height)
    for j in range(m):
        column, row = factor + j * stride, gram + free[j] * n
        for i in range(j // WIDTH * WIDTH, m):
            column[i] = row[free[i]] + scale
        column[m], column[m + 1] = slack[free[j]] - slack[free[0]], 1.0
        for i in range(m + 2, stride):
            column[i] = 0.0
        for block in range(j // WIDTH, height):
            earlier, even, odd = work + (height + block), splat(0.0), splat(0.0)
            for k in range(0, j - 1, 2):
                even = fma(earlier[k * height], factor[k * stride + j], even)
                odd = fma(earlier[(k + 1) * height], factor[(k + 1) * stride + j], odd)
            if j % 2:
                even = fma(earlier[(j - 1) * height], factor[(j - 1) * stride + j], even)
            earlier[j * height] -= even + odd
        inverse = 1 / math.sqrt(max(column[j], 0.0) + 1e-11 * scale)
        for block in range(j // WIDTH, height):
            work[(j + 1) * height + block] *= inverse
        column[j] = inverse
    along = length = total = 0.0
    for j in range(m):
        along += factor[j * stride + m] * factor[j * stride + m + 1]
        length += factor[j * stride + m + 1] ** 2
    for j in range(m - 1, -1, -1):
        column = factor + j * stride
        known = dot(column + (j + 1), step + (j + 1), m - j - 1)
        step[j] = (column[m] - along / length * column[m + 1] - known) * column[j]
        total += step[j]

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


def work_size(n: int) -> int:
    """The vectors that `improve` needs for n samples."""
    return ((n + 1) // WIDTH + 1) * (n + 1)


@kernel
def improve(
    gram: NDArray, signs: NDArray, C: float, dual: NDArray, free: NDArray, scratch: NDArray, work: NDArray
) -> float:
    """One bounded round of work on `dual`. Returns the intercept once it is optimal, and NaN before."""
    n, K, a = len(signs), flat(gram), flat(dual)
    low, high, slack = flat(scratch), flat(scratch) + n, flat(scratch) + 2 * n
    scale, weight = 1e-300, 0.0
    for t in range(n):
        low[t], high[t] = min(0.0, signs[t] * C), max(0.0, signs[t] * C)
        slack[t] = signs[t] - dot(K + t * n, a, n)
        scale, weight = max(scale, K[t * n + t]), weight + abs(a[t])
    tolerance = max(TOLERANCE, 1e-15 * scale * weight)  # the slacks are no more precise than this
    for turn in range(4):
        for _ in range(16):
            if not newton_step(K, n, low, high, a, slack, scale, flat(free), lanes(work)):
                break
        intercept = pair_steps(K, n, low, high, a, slack, tolerance, 4 + turn * turn * n // 16)
        if not math.isnan(intercept):
            break
    return intercept
