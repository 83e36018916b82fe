"""The scikit-learn face of a learner."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from foldsift.core.scaling import scaled
from foldsift.methods.estimator import TwoClassEstimator


class Learner(ClassifierMixin, TwoClassEstimator):
    """A subclass gives `_fit` and `_score`, and keeps what it learns in arrays named `something_`."""

    _threshold = 0.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._fit(*self._training_data(X, y))
        return self

    def predict(self, X: ArrayLike) -> NDArray:
        is_positive = self._checked_score(X) > self._threshold
        return self.classes_[is_positive.astype(int)]

    def opinion(self, X: ArrayLike) -> tuple[NDArray, NDArray | None, NDArray]:
        """Each sample's score, probability and whether it is called positive, in one pass."""
        scores = self._checked_score(X)
        return scores, self._probability(scores), scores > self._threshold

    def _probability(self, scores: NDArray) -> NDArray | None:
        return None

    def _checked_score(self, X: ArrayLike) -> NDArray:
        if self._is_plain(X) and hasattr(self, "classes_") and np.shape(X)[1] == self.n_features_in_:
            return self._score(np.asarray(X))
        check_is_fitted(self)
        return self._score(validate_data(self, X, dtype=np.float64, reset=False))

    def _fit(self, X: NDArray, y: NDArray) -> None:
        raise NotImplementedError

    def _score(self, X: NDArray) -> NDArray:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class ProbabilityLearner(Learner):
    """Its score is the probability of the positive class."""

    _threshold = 0.5

    def predict_proba(self, X: ArrayLike) -> NDArray:
        positive = self._checked_score(X)
        return np.column_stack([1 - positive, positive])

    def _probability(self, scores: NDArray) -> NDArray:
        return scores


class MarginLearner(Learner):
    """Its score is unbounded, and above zero for the positive class."""

    def decision_function(self, X: ArrayLike) -> NDArray:
        return self._checked_score(X)


class LogOddsLearner(MarginLearner):
    """Its score is the log-odds of the positive class."""

    def predict_proba(self, X: ArrayLike) -> NDArray:
        log_odds = self._checked_score(X)
        return np.column_stack([expit(-log_odds), expit(log_odds)])

    def _probability(self, scores: NDArray) -> NDArray:
        return expit(scores)


class Linear:
    """The score is `weights_` times the scaled features, plus `offset_`. A subclass says how it scales them."""

    mean_: NDArray
    sd_: NDArray
    weights_: NDArray
    offset_: float

    @property
    def coef_(self) -> NDArray:
        """The weights of the features as they were given, with shape (1, n_features)."""
        return (self.weights_ / self._spread)[None]

    @property
    def intercept_(self) -> NDArray:
        return self.offset_ - self.coef_ @ self.mean_

    @property
    def _spread(self) -> NDArray:
        return self.sd_

    def _score(self, X: NDArray) -> NDArray:
        return linear_score(scaled(X, self.mean_, self._spread), self.weights_, self.offset_)


def linear_score(X: NDArray, weights: NDArray, intercept: float) -> NDArray:
    """Summed row by row, not by BLAS, so that equal rows get equal scores wherever they stand."""
    return (np.ascontiguousarray(X) * weights).sum(axis=1) + intercept
