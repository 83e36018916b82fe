"""WEKA's logistic regression, solved to its optimum."""

from numpy.typing import NDArray

from foldsift.core.scaling import standardised
from foldsift.kernels.logistic import RIDGE
from foldsift.methods.learners.base import Linear, LogOddsLearner
from foldsift.methods.learners.logistic_race import LogisticRace
from foldsift.methods.learners.newton import fit_logistic


class Logistic(Linear, LogOddsLearner):
    """Logistic regression on standardised features with a ridge of 1e-8, as in WEKA.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features)
    intercept_ : ndarray of shape (1,)
    weights_ : ndarray of shape (n_features,)
        The coefficients of the standardised features.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import Logistic
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> Logistic().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "logistic regression"

    race = LogisticRace

    def _fit(self, X: NDArray, y: NDArray) -> None:
        Z, self.mean_, self.sd_ = standardised(X, ddof=1)
        self.weights_, self.offset_ = fit_logistic(Z, y, RIDGE)
