"""L2-penalised logistic regression."""

from numpy.typing import NDArray

from foldsift.core.scaling import standardised
from foldsift.methods.estimator import require_between
from foldsift.methods.learners.base import Linear, LogOddsLearner
from foldsift.methods.learners.newton import fit_logistic


class Ridge(Linear, LogOddsLearner):
    """Minimises |w|^2 / 2 + C * (summed log loss) on standardised features.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import Ridge
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> Ridge().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "L2-penalised logistic regression (C = {C:g})"

    def __init__(self, C: float = 0.1) -> None:
        self.C = C

    def check_settings(self) -> None:
        require_between("C", self.C, 0)

    def _fit(self, X: NDArray, y: NDArray) -> None:
        Z, self.mean_, self.sd_ = standardised(X)
        self.weights_, self.offset_ = fit_logistic(Z, y, 1 / (2 * self.C))
