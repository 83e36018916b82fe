"""Small panels of every size from one search."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foldsift.methods.discriminant import Candidates, nuisance_basis, residual
from foldsift.methods.estimator import require_count
from foldsift.methods.registry import PANEL_SIZES
from foldsift.methods.selectors.base import Selector


class Panel(Selector):
    """Add the feature that most raises the separation of a shrunken linear discriminant, `size` times.

    The search is guided by a model on all features, and trusts a feature less the less it moves. So give it values
    from `Prepare`, and not standardised ones. Among equals the first column wins.

    Parameters
    ----------
    size : int, default=10

    Attributes
    ----------
    order_ : ndarray of shape (size,)
        Column positions in the order chosen. Its beginnings are the smaller panels.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.pipeline import make_pipeline
    >>> from foldsift import LDA, Panel, Prepare
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> make_pipeline(Prepare(), Panel(size=3), LDA()).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.85
    True
    """

    in_words = (
        "a panel of size {size}, by greedy forward selection on the separation of a shrunken linear discriminant, "
        "guided by a ridge model on all features"
    )
    role = "panel"
    search_name = "panel"

    def __init__(self, size: int = 10) -> None:
        self.size = size

    def check_settings(self) -> None:
        require_count("size", self.size)

    @classmethod
    def shared_search(cls, spec: dict[str, Any]) -> dict[str, Any]:
        return spec if spec.get("size", 0) > PANEL_SIZES[-1] else {"use": spec["use"]}

    def fit(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, batches: ArrayLike | None = None,
        covariates: ArrayLike | None = None,
    ) -> Self:  # fmt: skip
        """The search sets aside what the batches and the numeric `covariates` explain."""
        self.subsets_ = self.combine(self.runs(*self._training_data(X, y), groups, batches, covariates))
        return self

    def runs(
        self, X: NDArray, y: NDArray, groups: ArrayLike | None, batches: ArrayLike | None = None,
        covariates: ArrayLike | None = None,
    ) -> list[dict[str, Any]]:  # fmt: skip
        basis = nuisance_basis(len(y), batches, covariates)
        order, _ = Candidates.of(X, basis)[0].search(residual(y, basis), max(self.size, PANEL_SIZES[-1]))
        return [{"columns": order}]

    def combine(self, runs: list[dict[str, Any]]) -> list[NDArray]:
        self.order_ = np.array(runs[0]["columns"][: self.size], int)
        return [self.order_]
