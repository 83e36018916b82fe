"""L1-penalised logistic regression on a few features, by coordinate descent on Newton's quadratic."""

import math

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.dot import dot
from foldsift.kernels.jit import helper, kernel
from foldsift.kernels.lanes import View, flat

TOLERANCE = 1e-8  # on a sweep's largest gain in the objective
MAX_STEPS = 100


@helper
def objective(scores: View, y: NDArray, beta: View, size: int, penalty: float) -> float:
    total = 0.0
    for i in range(len(y)):
        margin = scores[i] if y[i] else -scores[i]
        total += math.log1p(math.exp(-abs(margin))) - min(margin, 0.0)
    for j in range(1, size):
        total += penalty * abs(beta[j])
    return total


@kernel
def fit_lasso(features: NDArray, y: NDArray, penalty: float, beta: NDArray, scratch: NDArray) -> bool:
    """Minimise the summed log loss + penalty * |beta[1:]|, from `beta`. features[0] is the intercept's ones.

    `scratch` needs (size + 3) * (n + 1) numbers. Returns whether it converged.
    """
    size, n = features.shape
    rows, b, scores = flat(features), flat(beta), flat(scratch)
    residuals, weights, weighted = scores + n, scores + 2 * n, scores + 3 * n
    start, lowest = weighted + size * n, np.inf
    for _ in range(MAX_STEPS):
        for i in range(n):
            scores[i] = 0.0
        for j in range(size):
            for i in range(n):
                scores[i] += b[j] * rows[j * n + i]
        reached = objective(scores, y, b, size, penalty)
        if reached > lowest + TOLERANCE:
            for j in range(size):
                b[j] = (b[j] + start[j]) / 2
            continue
        if reached > lowest - TOLERANCE:
            return True
        lowest = reached

        for i in range(n):
            chance = 1 / (1 + math.exp(-scores[i]))
            residuals[i], weights[i] = y[i] - chance, max(chance * (1 - chance), 1e-6)
        for j in range(size):
            start[j] = b[j]
            for i in range(n):
                weighted[j * n + i] = weights[i] * rows[j * n + i]
        first_gain = 0.0
        for sweep in range(1000):
            gain = 0.0
            for j in range(size):
                if b[j] == 0 and j and sweep % 8:  # features at zero seldom return
                    continue
                curvature = dot(weighted + j * n, rows + j * n, n)
                pull = dot(residuals, rows + j * n, n) + curvature * b[j]
                change = math.copysign(max(abs(pull) - (penalty if j else 0.0), 0.0), pull) / curvature - b[j]
                if change:
                    b[j] += change
                    gain = max(gain, curvature * change * change)
                    for i in range(n):
                        residuals[i] -= change * weighted[j * n + i]
            first_gain = max(first_gain, gain)
            if sweep % 8 == 0 and gain < max(TOLERANCE / 10, first_gain / 1000):
                break
    return False
