"""The features that many short greedy searches agree on."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foldsift.core.splits import class_counts, group_codes, holdout_split
from foldsift.methods.estimator import require_between, require_count
from foldsift.methods.learners.bayes import NaiveBayes
from foldsift.methods.selectors.base import Selector
from foldsift.methods.selectors.greedy import GreedyWrapper
from foldsift.methods.selectors.ttest import first_varying, t_sizes


class Consensus(Selector):
    """Runs a naive Bayes wrapper on many subsamples, and keeps the features chosen most often.

    Equal counts go to the larger t statistic.

    Parameters
    ----------
    size : int, default=10
    n_subsamples : int, default=50
    share : float, default=0.7
        Each subsample's share of each class, in whole groups.
    max_features : int, default=5
        The length of each search.
    cv : int, default=5
    random_state : int or None, default=0

    Attributes
    ----------
    counts_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import Consensus
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> Consensus(size=4, n_subsamples=10).fit_transform(X, y).shape
    (569, 4)
    """

    in_words = (
        "the {size} features chosen most often by naive Bayes wrappers on {n_subsamples} subsamples of {share:.0%}"
    )

    def __init__(
        self, size: int = 10, n_subsamples: int = 50, share: float = 0.7, max_features: int = 5, cv: int = 5,
        random_state: int | None = 0,
    ) -> None:  # fmt: skip
        self.size = size
        self.n_subsamples = n_subsamples
        self.share = share
        self.max_features = max_features
        self.cv = cv
        self.random_state = random_state

    def check_settings(self) -> None:
        for name in ("size", "n_subsamples", "max_features"):
            require_count(name, getattr(self, name))
        require_count("cv", self.cv, least=2)
        require_between("share", self.share, 0, 1)

    def trace(self) -> dict[str, Any]:
        return {"counts": self.counts_[self.subsets_[0]].tolist()}

    def _select(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[NDArray]:
        codes, self.counts_ = group_codes(groups, len(y)), np.zeros(X.shape[1], int)
        for seed in np.random.default_rng(self.random_state).integers(2**32, size=self.n_subsamples).tolist():
            rows = holdout_split(y, codes, self.share, seed)[1]
            if (class_counts(y[rows], codes[rows]) > 0).sum(axis=0).min() < 2:
                warnings.warn(
                    f"A {self.share:.0%} subsample has too few of one class to cross-validate, so consensus searched "
                    "all the training samples instead. Raise `share`.",
                    stacklevel=1,
                )
                rows = np.arange(len(y))
            search = GreedyWrapper(NaiveBayes(), self.cv, self.max_features, seed)
            self.counts_[search._select(X[rows], y[rows], codes[rows])[0]] += 1
        t = t_sizes(X, y)
        return [first_varying(np.lexsort((-t, -self.counts_)), t, self.size)]
