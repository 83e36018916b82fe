"""A learner fitted on each of a selection's subsets. Several subsets vote."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foldsift.core.metrics import ranking_scores
from foldsift.methods.building import fitted_copy, is_built_in
from foldsift.methods.learners.base import MarginLearner


class Predictions(NamedTuple):
    scores: NDArray
    probabilities: NDArray | None
    is_positive: NDArray


def columns_of(X: NDArray, subset: NDArray) -> NDArray:
    """Without a copy when the subset is every column in order."""
    return X if np.array_equal(subset, np.arange(X.shape[1])) else X.take(subset, axis=1)


def subsets_of(selector: Any) -> list[NDArray]:
    """Of any fitted selector."""
    return selector.subsets_ if hasattr(selector, "subsets_") else [selector.get_support(indices=True)]


@dataclass
class Committee:
    """With no feature there are no members: every sample gets the neutral score and the commoner class."""

    subsets: list[NDArray]
    members: list[Any]
    neutral: float
    has_probabilities: bool
    positive_is_commoner: bool

    @classmethod
    def fit(
        cls, learner: Any, subsets: list[NDArray], X: NDArray, y: NDArray, groups: ArrayLike | None = None, **extra: Any
    ) -> Self:
        subsets = [subset for subset in subsets if len(subset)]
        return cls(
            subsets,
            [fitted_copy(learner, columns_of(X, subset), y, groups, **extra) for subset in subsets],
            neutral=0.0 if hasattr(learner, "decision_function") else 0.5,
            has_probabilities=hasattr(learner, "predict_proba"),
            positive_is_commoner=bool(y.mean() > 0.5),
        )

    def predict(self, X: NDArray) -> Predictions:
        if not self.members:
            probabilities = np.full(len(X), 0.5) if self.has_probabilities else None
            return Predictions(np.full(len(X), self.neutral), probabilities, np.full(len(X), self.positive_is_commoner))
        opinions = [
            self._opinion(member, columns_of(X, subset))
            for member, subset in zip(self.members, self.subsets, strict=True)
        ]
        if len(opinions) == 1:
            return opinions[0]
        share = np.mean([opinion.is_positive for opinion in opinions], axis=0)
        lean = np.mean([opinion.scores for opinion in opinions], axis=0) - self.neutral
        # Squeezed to less than half a vote, the mean decision value can only break ties.
        scores = share + lean / (1 + np.abs(lean)) / (2 * len(opinions) + 1)
        return Predictions(scores, None, scores > 0.5)

    def _opinion(self, member: Any, X: NDArray) -> Predictions:
        if is_built_in(member):
            return Predictions(*member.opinion(X))
        scores = ranking_scores(member, X)
        if not np.isfinite(scores).all():
            raise ValueError(f"{type(member).__name__} gave a score that is not a finite number.")
        probabilities = member.predict_proba(X)[:, 1] if self.has_probabilities else None
        return Predictions(scores, probabilities, member.predict(X) == 1)


class SubsetVote(MarginLearner):
    """Fit `estimator` on each subset that `selector` yields, and let them vote.

    With several subsets, as from `Ensemble`, the decision value is the share of votes less one
    half, and the members' mean decision value breaks ties.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import Ensemble, LinearSVM, SubsetVote
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> SubsetVote(Ensemble(), LinearSVM()).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "{selector}, with {estimator}"

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(self, selector: Any, estimator: Any) -> None:
        self.selector = selector
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        values, codes = self._training_data(X, y)
        self.selector_ = fitted_copy(self.selector, values, codes, groups)
        self.committee_ = Committee.fit(self.estimator, subsets_of(self.selector_), values, codes, groups)
        return self

    def _score(self, X: NDArray) -> NDArray:
        committee = self.committee_
        return committee.predict(X).scores - (0.5 if len(committee.members) > 1 else committee.neutral)
