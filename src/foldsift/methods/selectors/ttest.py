"""The features with the largest t statistic."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foldsift.core.scaling import varies
from foldsift.methods.estimator import require_count
from foldsift.methods.selectors.base import Selector


def t_sizes(X: NDArray, y: NDArray) -> NDArray:
    """Student's |t| for each feature; -1 for a constant one."""
    negatives, positives = X[y == 0], X[y == 1]
    squares = negatives.var(axis=0) * len(negatives) + positives.var(axis=0) * len(positives)
    error = np.sqrt(squares / max(len(y) - 2, 1) * (1 / len(negatives) + 1 / len(positives)))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(varies(X), np.abs(positives.mean(axis=0) - negatives.mean(axis=0)) / error, -1)


def first_varying(order: NDArray, t: NDArray, size: int) -> NDArray:
    return order[t[order] >= 0][:size]


class TTest(Selector):
    """Keeps the `size` features with the largest absolute t. Among equals the first column wins.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import TTest
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> TTest(size=2).fit(X, y).get_support(indices=True).tolist()
    [22, 27]
    """

    in_words = "the {size} features with the largest absolute t statistic"
    role = "filter"

    def __init__(self, size: int = 10) -> None:
        self.size = size

    def check_settings(self) -> None:
        require_count("size", self.size)

    def _select(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[NDArray]:
        self.scores_ = t_sizes(X, y)
        return [first_varying(np.argsort(-self.scores_, kind="stable"), self.scores_, self.size)]
