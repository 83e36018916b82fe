"""L2-penalised logistic regression."""

from numpy.typing import NDArray

from foldsift.estimator import require_between
from foldsift.learners.base import LogOddsLearner, linear_score
from foldsift.learners.newton import fit_logistic
from foldsift.scaling import scaled, standardised


class Ridge(LogOddsLearner):
    """Minimises |w|^2 / 2 + C * (summed log loss) on standardised features."""

    def __init__(self, C: float = 0.1) -> None:
        self.C = C

    def check_settings(self) -> None:
        require_between("C", self.C, 0)

    def _fit(self, X: NDArray, y: NDArray) -> None:
        Z, self.mean_, self.sd_ = standardised(X)
        self.weights_, self.intercept_ = fit_logistic(Z, y, 1 / (2 * self.C))

    def _score(self, X: NDArray) -> NDArray:
        return linear_score(scaled(X, self.mean_, self.sd_), self.weights_, self.intercept_)
