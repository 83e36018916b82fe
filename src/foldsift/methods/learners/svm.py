"""The linear SVM of the proteomic study."""

from numpy.typing import NDArray

from foldsift.core.scaling import standardised
from foldsift.methods.estimator import require_between
from foldsift.methods.learners.base import Linear, MarginLearner
from foldsift.methods.learners.dual import fit_linear_svm


class LinearSVM(Linear, MarginLearner):
    """A soft-margin SVM on standardised features, with hinge loss and a free intercept.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features)
    intercept_ : ndarray of shape (1,)
    weights_ : ndarray of shape (n_features,)
        The coefficients of the standardised features.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import LinearSVM
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> LinearSVM().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "a linear support vector machine (C = {C:g})"
    role = "svm"

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def check_settings(self) -> None:
        require_between("C", self.C, 0)

    def _fit(self, X: NDArray, y: NDArray) -> None:
        Z, self.mean_, self.sd_ = standardised(X)
        self.weights_, self.offset_ = fit_linear_svm(Z, y, self.C)
