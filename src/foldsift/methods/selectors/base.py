"""The scikit-learn face of a selector."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from foldsift.methods.estimator import TwoClassEstimator


class Selector(SelectorMixin, TwoClassEstimator):
    """A subclass gives `_select`. `transform` keeps every feature that is in some subset.

    Attributes
    ----------
    subsets_ : list of ndarray
        Column positions, the most important first. A learner is fitted on each subset, and they vote.
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    @classmethod
    def shared_search(cls, spec: dict[str, Any]) -> dict[str, Any] | None:
        """The settings of a search whose `runs` this selector only has to `combine`, if it has one."""
        return None

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Samples of one group never lie on both sides of a split made here."""
        self.subsets_ = self._select(*self._training_data(X, y), groups)
        return self

    def trace(self) -> dict[str, Any]:
        """How the selection came about, as plain data for its record."""
        return {}

    def _select(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[NDArray]:
        raise NotImplementedError

    def transform(self, X: Any) -> Any:
        """An empty selection gives one column of zeros."""
        # No learner can be fitted on no column. One that is constant gives every sample the same score.
        return (
            super().transform(X)
            if self.get_support().any()
            else np.zeros((len(validate_data(self, X, reset=False, ensure_all_finite=False)), 1))
        )

    def _get_support_mask(self) -> NDArray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), np.concatenate(self.subsets_))
