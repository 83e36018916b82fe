"""A selector and a learner as one scikit-learn classifier."""

from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone

from foldsift.committee import Committee
from foldsift.learners.base import MarginLearner


class SubsetVote(MarginLearner):
    """Fit `estimator` on each subset that `selector` yields, and let them vote.

    With several subsets, as from `Ensemble`, the decision value is the share of votes less one
    half, and the members' mean decision value breaks ties.
    """

    def __init__(self, selector: Any, estimator: Any) -> None:
        self.selector = selector
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        values, codes = self._training_data(X, y)
        self.selector_ = clone(self.selector).fit(values, codes, groups)
        self.committee_ = Committee.fit(self.estimator, self.selector_.subsets_, values, codes)
        return self

    def _score(self, X: NDArray) -> NDArray:
        committee = self.committee_
        return committee.predict(X).scores - (0.5 if len(committee.members) > 1 else committee.neutral)
