"""The linear SVM for many samples and few features, where a sample-by-sample matrix would be too large."""

import numpy as np
from numpy.typing import NDArray

from foldsift.methods.learners.newton import warn_of_limit

MOST_FOR_GRAM = 2000  # samples
MAX_STEPS, GAP = 100, 1e-11


def is_tall(n_samples: int, n_features: int) -> bool:
    return n_samples > max(MOST_FOR_GRAM, 2 * n_features)


def fit_tall_svm(Z: NDArray, y: NDArray, C: float) -> tuple[NDArray, float]:
    """By Mehrotra's interior-point method, in time that is linear in the samples. Returns w and the intercept.

    For each sample, margin + loss - 1 = surplus. `duals` are alpha and C - alpha, which go with the `slacks`
    surplus and loss: at the optimum their products are zero.
    """
    design, penalty = np.vstack([Z.T, np.ones(len(Z))]) * (2 * y - 1), np.r_[np.ones(Z.shape[1]), 0]
    beta, slacks, duals = np.zeros(len(design)), np.ones((2, len(Z))), np.full((2, len(Z)), C / 2)
    for _ in range(MAX_STEPS):
        if (gap := np.vdot(slacks, duals) / slacks.size) < GAP * C:
            break
        ratios = slacks / duals
        weights, pull = 1 / ratios.sum(axis=0), design @ duals[0] - penalty * beta
        system = (design * weights) @ design.T + np.diag(penalty + 1e-13 * weights.sum())
        wanted, shortfall = np.zeros_like(slacks), 1 - beta @ design
        for _ in ("predictor", "corrector"):
            target = shortfall + wanted[0] / duals[0] - wanted[1] / duals[1]
            beta_step = np.linalg.solve(system, pull + design @ (weights * target))
            dual_step = weights * (target - beta_step @ design) * [[1], [-1]]
            slack_step = wanted / duals - slacks - ratios * dual_step
            length = 1 / max(1, -(dual_step / duals).min() / 0.995, -(slack_step / slacks).min() / 0.995)
            left = np.vdot(slacks + length * slack_step, duals + length * dual_step) / slacks.size
            wanted = left**3 / gap**2 - slack_step * dual_step
        beta, slacks, duals = beta + length * beta_step, slacks + length * slack_step, duals + length * dual_step
    else:
        warn_of_limit("The SVM", MAX_STEPS)
    return beta[:-1], float(beta[-1])
