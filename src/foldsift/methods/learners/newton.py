"""One L2-penalised logistic fit, to convergence."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

MAX_ITERATIONS = 500


def warn_of_limit(method: str, steps: int) -> None:
    message = f"{method} stopped at its limit of {steps} Newton steps, so the fit may be short of the optimum."
    warnings.warn(message, ConvergenceWarning, stacklevel=2)


def fit_logistic(Z: NDArray, y: NDArray, ridge: float) -> tuple[NDArray, float]:
    """Minimise sum(log(1 + exp(-y (b0 + Z b)))) + ridge |b|^2. Returns b and b0."""
    if Z.shape[1] > len(Z):
        # The optimum lies in the span of the samples, so solve for its coordinates there.
        values, axes = np.linalg.eigh(Z @ Z.T)
        spanned = values > values[-1] * 1e-13
        axes, lengths = axes[:, spanned], np.sqrt(values[spanned])
        coordinates, intercept = fit_logistic(axes * lengths, y, ridge)
        return axes @ (coordinates / lengths) @ Z, intercept

    design = np.column_stack([np.ones(len(Z)), Z]) * (2 * y - 1)[:, None]
    penalty = np.r_[0, np.full(Z.shape[1], ridge)]

    def objective(beta: NDArray) -> float:
        return np.logaddexp(0, -design @ beta).sum() + penalty @ beta**2

    beta = np.zeros(len(penalty))
    for _ in range(MAX_ITERATIONS):
        margins = design @ beta
        hessian = (design.T * (expit(margins) * expit(-margins))) @ design + np.diag(2 * penalty + 1e-18)
        step = np.linalg.solve(hessian, expit(-margins) @ design - 2 * penalty * beta)
        if np.abs(design @ step).max() < 1e-6:
            beta += step
            break
        to_beat = objective(beta) * (1 + 1e-13)
        while objective(beta + step) > to_beat:
            step /= 2
        beta += step
    else:
        warn_of_limit("Logistic regression", MAX_ITERATIONS)
    return beta[1:], float(beta[0])
