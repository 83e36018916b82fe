"""The one SVM solver, behind `svm`, `svm-platt` and SVM-RFE."""

import math
import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from foldsift.kernels import svm
from foldsift.kernels.blocks import vectors

MAX_ROUNDS = 1000


class DualSolver:
    """Solves for one set of labels, each time starting from the last solution `dual` (y * alpha)."""

    def __init__(self, y: NDArray, C: float) -> None:
        self.signs, self.C, self.dual = 2.0 * y - 1, float(C), np.zeros(len(y))
        self._scratch = np.empty(len(y), np.int64), np.empty((3, len(y))), vectors(svm.work_size(len(y)))

    @property
    def state(self) -> tuple:
        """The arguments of `svm.improve` after the Gram matrix."""
        return self.signs, self.C, self.dual, *self._scratch

    def solve(self, gram: NDArray) -> float:
        """Returns the intercept. Rounds are short, so that Ctrl-C is heard between them."""
        for _ in range(MAX_ROUNDS):
            intercept = svm.improve(gram, *self.state)
            if not math.isnan(intercept):
                return intercept
        warnings.warn(
            f"The SVM did not converge in {MAX_ROUNDS} rounds at C = {self.C:g}. Try a smaller C.",
            ConvergenceWarning,
            stacklevel=2,
        )
        slack, free = self.signs - gram @ self.dual, (self.dual != 0) & (np.abs(self.dual) < self.C)
        return float(np.median(slack[free] if free.any() else slack))


def fit_linear_svm(Z: NDArray, y: NDArray, C: float) -> tuple[NDArray, float]:
    """Minimise |w|^2 / 2 + C * sum(hinge loss), with a free intercept. Returns w and the intercept."""
    solver = DualSolver(y, C)
    intercept = solver.solve(Z @ Z.T)
    return solver.dual @ Z, intercept
