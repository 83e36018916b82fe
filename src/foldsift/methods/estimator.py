"""What every learner and selector shares: two classes, checked input, checked settings."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, Tags, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from foldsift.core.citations import Citation


class TwoClassEstimator(BaseEstimator):
    """The second of the sorted `classes_` is the positive one, as everywhere in scikit-learn."""

    in_words: ClassVar[str]  # for a methods paragraph; its fields are the parameters
    citation: ClassVar[Citation | None] = None
    role: ClassVar[str | None] = None  # the part that it plays in a study's comparisons, if any

    def described(self) -> str:
        cited = f" ({self.citation.short})" if self.citation else ""
        return self.in_words.format(**self._in_words()) + cited

    def _in_words(self) -> dict[str, Any]:
        """The parameters, as `in_words` shows them."""
        return {
            key: describe(value) if hasattr(value, "fit") else value for key, value in self.get_params(False).items()
        }

    def check_settings(self) -> None:
        """Raise ValueError for a parameter that no data could be fitted with."""

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[NDArray, NDArray]:
        """X as floats and y as 0 or 1."""
        self.check_settings()
        values: Any = X
        labels: Any = y
        if self._is_plain(X) and type(y) is np.ndarray and y.dtype.kind in "bi" and y.shape == values.shape[:1]:
            self.n_features_in_ = values.shape[1]
        else:
            finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
            values, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite=finite)
        if labels.dtype.kind not in "biU":
            check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"Only binary classification is supported, and y has {len(self.classes_)} class(es).")
        return values, codes

    def _is_plain(self, X: Any) -> bool:
        """Whether scikit-learn's checks would pass X as it is. They take longer than a small fit."""
        if type(X) is not np.ndarray or X.dtype != np.float64 or X.ndim != 2 or hasattr(self, "feature_names_in_"):
            return False
        with np.errstate(all="ignore"):
            return bool(X.size and np.isfinite(X.sum()))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def describe(estimator: Any) -> str:
    """In words, or for an estimator from elsewhere, as it prints itself."""
    return estimator.described() if "in_words" in vars(type(estimator)) else " ".join(repr(estimator).split())


def require_count(name: str, value: Any, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")


def require_between(name: str, value: Any, low: float, high: float = np.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        limit = f" and below {high}" if high < np.inf else ""
        raise ValueError(f"{name} must be a number above {low}{limit}, not {value!r}.")
