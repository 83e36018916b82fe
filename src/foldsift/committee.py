"""A learner fitted on each of a selection's subsets. Several subsets vote."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from foldsift.metrics import ranking_scores


class Predictions(NamedTuple):
    scores: NDArray
    probabilities: NDArray | None
    is_positive: NDArray


def columns_of(X: NDArray, subset: NDArray) -> NDArray:
    """Without a copy when the subset is every column in order."""
    return X if np.array_equal(subset, np.arange(X.shape[1])) else X.take(subset, axis=1)


@dataclass
class Committee:
    """With no feature there are no members: every sample gets the neutral score and the commoner class."""

    subsets: list[NDArray]
    members: list[Any]
    neutral: float
    has_probabilities: bool
    positive_is_commoner: bool

    @classmethod
    def fit(cls, learner: Any, subsets: list[NDArray], X: NDArray, y: NDArray) -> Self:
        subsets = [subset for subset in subsets if len(subset)]
        return cls(
            subsets,
            [clone(learner).fit(columns_of(X, subset), y) for subset in subsets],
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
        if type(member).__module__.startswith("foldsift."):
            return Predictions(*member.opinion(X))
        scores = ranking_scores(member, X)
        if not np.isfinite(scores).all():
            raise ValueError(f"{type(member).__name__} gave a score that is not a finite number.")
        probabilities = member.predict_proba(X)[:, 1] if self.has_probabilities else None
        return Predictions(scores, probabilities, member.predict(X) == 1)
