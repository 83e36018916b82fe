"""A linear SVM with logistic output, with the settings of WEKA's `SMO -C 5 -M`."""

from numpy.typing import NDArray

from foldsift.estimator import require_between
from foldsift.kernels.logistic import RIDGE
from foldsift.learners.base import LogOddsLearner, linear_score
from foldsift.learners.dual import fit_linear_svm
from foldsift.learners.newton import fit_logistic
from foldsift.scaling import by_range, scaled, standardised


class PlattSVM(LogOddsLearner):
    """An SVM on features scaled to [0, 1], then a logistic fit to its training decision values."""

    def __init__(self, C: float = 5.0) -> None:
        self.C = C

    def check_settings(self) -> None:
        require_between("C", self.C, 0)

    def _fit(self, X: NDArray, y: NDArray) -> None:
        # Centring moves only the intercept, and keeps the Gram matrix well conditioned.
        self.mean_, self.span_ = X.mean(axis=0), by_range(X)[1]
        Z = scaled(X, self.mean_, self.span_)
        weights, _ = fit_linear_svm(Z, y, self.C)
        decisions, mean, sd = standardised((Z @ weights)[:, None].round(9), ddof=1)
        slope, intercept = fit_logistic(decisions, y, RIDGE)
        self.weights_ = weights * (slope[0] / sd[0])
        self.intercept_ = float(intercept - slope[0] * mean[0] / sd[0])

    def _score(self, X: NDArray) -> NDArray:
        return linear_score(scaled(X, self.mean_, self.span_), self.weights_, self.intercept_)
