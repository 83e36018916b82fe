"""SVM-RFE."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foldsift.core.splits import holdout_split
from foldsift.methods.estimator import require_between, require_count
from foldsift.methods.selectors.base import Selector
from foldsift.methods.selectors.elimination import Elimination, require_step


class SVMRFE(Selector):
    """Fit a linear SVM on standardised features, drop those with the smallest weights, and repeat.

    Among equal weights the last column is dropped first.

    Parameters
    ----------
    step : int or float, default=1
        How many features to drop at a time; below 1, the share of those that remain.
    C : float, default=1.0
    n_features_to_select : int, optional
        If unset, the chain is built without a hold-out, and the subset that predicts it best is kept.
    holdout : float, default=0.25
        The share of the samples in that hold-out.
    random_state : int or None, default=0
        Seeds the hold-out.

    Attributes
    ----------
    ranking_ : ndarray of shape (n_features,)
        1 for the selected features, 2 for those dropped last, and so on.
    n_features_ : int

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import SVMRFE
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> SVMRFE(n_features_to_select=5).fit_transform(X, y).shape
    (569, 5)
    """

    in_words = "SVM-RFE (C = {C:g}, step {step}), keeping {kept}"
    role = "elimination"

    def __init__(
        self, step: float = 1, C: float = 1.0, n_features_to_select: int | None = None,
        holdout: float = 0.25, random_state: int | None = 0,
    ) -> None:  # fmt: skip
        self.step = step
        self.C = C
        self.n_features_to_select = n_features_to_select
        self.holdout = holdout
        self.random_state = random_state

    def check_settings(self) -> None:
        require_step("step", self.step)
        require_between("C", self.C, 0)
        require_between("holdout", self.holdout, 0, 1)
        if self.n_features_to_select is not None:
            require_count("n_features_to_select", self.n_features_to_select)

    def _in_words(self) -> dict[str, Any]:
        count = self.n_features_to_select
        kept = f"{count} features" if count else f"the subset best on a {self.holdout:.0%} hold-out"
        return super()._in_words() | {"kept": kept}

    def trace(self) -> dict[str, Any]:
        return self.choice_

    def _select(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[NDArray]:
        if self.n_features_to_select:
            chain = Elimination(X, y, self.C).chain(self.step, self.n_features_to_select)
            self.choice_: dict[str, Any] = {"size": chain.sizes[-1]}
        else:
            split = holdout_split(y, groups, self.holdout, self.random_state)
            chain = Elimination(X, y, self.C, split).chain(self.step)
            self.choice_ = {key: value for key, value in chain.best().items() if key != "columns"}
        self.n_features_ = self.choice_["size"]
        cuts = [size for size in chain.sizes[::-1] if size >= self.n_features_]
        self.ranking_ = 1 + np.searchsorted(cuts, chain.order.argsort(), "right")
        return [chain.order[: self.n_features_]]
