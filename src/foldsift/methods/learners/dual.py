"""The SVM solver, behind `svm`, `svm-platt` and SVM-RFE."""

import math
import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from foldsift.kernels import svm
from foldsift.methods.learners.primal import fit_tall_svm, is_tall

MAX_ROUNDS = 1000


def solve(gram: NDArray, dual: svm.Dual) -> float:
    """From the last solution. Returns the intercept. Rounds are short, so that Ctrl-C is heard between them."""
    for _ in range(MAX_ROUNDS):
        intercept = svm.improve(gram, dual)
        if not math.isnan(intercept):
            return intercept
    warnings.warn(
        f"The SVM did not converge in {MAX_ROUNDS} rounds at C = {dual.high.max():g}. Try a smaller C.",
        ConvergenceWarning,
        stacklevel=2,
    )
    free = (dual.low < dual.a) & (dual.a < dual.high)
    return float(np.median(dual.slack[free] if free.any() else dual.slack))


def fit_linear_svm(Z: NDArray, y: NDArray, C: float) -> tuple[NDArray, float]:
    """Minimise |w|^2 / 2 + C * sum(hinge loss), with a free intercept. Returns w and the intercept."""
    if is_tall(*Z.shape):
        return fit_tall_svm(Z, y, C)
    dual = svm.dual_for(y, C)
    intercept = solve(Z @ Z.T, dual)
    return dual.a @ Z, intercept
