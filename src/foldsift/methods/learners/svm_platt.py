"""A linear SVM with logistic output, with the settings of WEKA's `SMO -C 5 -M`."""

from numpy.typing import NDArray

from foldsift.core.scaling import by_range, scaled, standardised
from foldsift.kernels.logistic import RIDGE
from foldsift.methods.estimator import require_between
from foldsift.methods.learners.base import Linear, LogOddsLearner
from foldsift.methods.learners.dual import fit_linear_svm
from foldsift.methods.learners.newton import fit_logistic


class PlattSVM(Linear, LogOddsLearner):
    """An SVM on features scaled to [0, 1], then a logistic fit to its training decision values.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import PlattSVM
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> PlattSVM().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "a linear support vector machine with logistic output (C = {C:g})"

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
        self.offset_ = float(intercept - slope[0] * mean[0] / sd[0])

    @property
    def _spread(self) -> NDArray:
        return self.span_
