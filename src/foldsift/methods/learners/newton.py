"""One L2-penalised logistic fit, to convergence."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dposv
from scipy.special import expit, logit
from sklearn.exceptions import ConvergenceWarning

from foldsift.core.threads import one_blas_thread

MAX_ITERATIONS, MOST_DUAL_STEPS = 500, 25


def warn_of_limit(method: str, steps: int) -> None:
    message = f"{method} stopped at its limit of {steps} Newton steps, so the fit may be short of the optimum."
    warnings.warn(message, ConvergenceWarning, stacklevel=2)


def _fit_dual(gram: NDArray, signs: NDArray, ridge: float) -> tuple[NDArray, float] | None:
    """The samples' coefficients and the intercept, in a few steps; or None, as when equal samples differ in class.

    From zero, Newton's method gains about 1 in margin a step, and needs 20. This one expands the loss around margins
    that start near their end, and moves those down only as far as their chances of a miss ask.
    """
    scale = np.log1p(gram.trace() / len(gram) / (2 * ridge))
    around, system = np.full(len(gram), scale - np.log1p(scale)), np.empty_like(gram)
    for _ in range(MOST_DUAL_STEPS):
        misses, hits = expit(-around), expit(around)
        system[:] = gram
        system.flat[:: len(gram) + 1] += 2 * ridge / np.maximum(misses * hits, 1e-30)
        sides = np.array([signs * (around + 1 / hits), np.ones(len(gram))]).T
        _, solved, is_singular = dposv(system.T, sides, lower=1, overwrite_a=1)
        intercept = solved[:, 0].sum() / solved[:, 1].sum()
        coefficients = solved @ [1, -intercept]
        margins = signs * (gram @ coefficients + intercept)
        if is_singular or (wanted := misses * (1 + hits * np.maximum(around - margins, 0))).max() >= 1:
            break
        if np.abs(margins - around).max() < 1e-5:
            return coefficients, float(intercept)
        around = np.where(margins < around, -logit(wanted), margins).clip(max=600)
    return None


def fit_logistic(Z: NDArray, y: NDArray, ridge: float) -> tuple[NDArray, float]:
    """Minimise sum(log(1 + exp(-y (b0 + Z b)))) + ridge |b|^2. Returns b and b0."""
    with one_blas_thread():
        if Z.shape[1] <= len(Z):
            return _fit_primal(Z, y, ridge)
        # The optimum lies in the span of the samples, so solve for its coordinates there.
        gram = Z @ Z.T
        coefficients, intercept = _fit_dual(gram, 2.0 * y - 1, ridge) or _fit_in_span(gram, y, ridge)
        return coefficients @ Z, intercept


def _fit_in_span(gram: NDArray, y: NDArray, ridge: float) -> tuple[NDArray, float]:
    values, axes = np.linalg.eigh(gram)
    spanned = values > values[-1] * 1e-13
    axes, lengths = axes[:, spanned], np.sqrt(values[spanned])
    coordinates, intercept = _fit_primal(axes * lengths, y, ridge)
    return axes @ (coordinates / lengths), intercept


def _fit_primal(Z: NDArray, y: NDArray, ridge: float) -> tuple[NDArray, float]:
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
