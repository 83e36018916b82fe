"""The linear SVM of the proteomic study."""

from numpy.typing import NDArray

from foldsift.estimator import require_between
from foldsift.learners.base import MarginLearner, linear_score
from foldsift.learners.dual import fit_linear_svm
from foldsift.scaling import scaled, standardised


class LinearSVM(MarginLearner):
    """A soft-margin SVM on standardised features, with hinge loss and a free intercept.

    Attributes
    ----------
    mean_, sd_, weights_ : ndarray of shape (n_features,)
        The weights apply to standardised features.
    intercept_ : float
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def check_settings(self) -> None:
        require_between("C", self.C, 0)

    def _fit(self, X: NDArray, y: NDArray) -> None:
        Z, self.mean_, self.sd_ = standardised(X)
        self.weights_, self.intercept_ = fit_linear_svm(Z, y, self.C)

    def _score(self, X: NDArray) -> NDArray:
        return linear_score(scaled(X, self.mean_, self.sd_), self.weights_, self.intercept_)
