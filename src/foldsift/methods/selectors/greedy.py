"""Greedy forward selection around a classifier."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, get_tags

from foldsift.core.citations import WALD
from foldsift.core.metrics import auc_from_errors, ranking_errors, ranking_scores
from foldsift.core.scaling import varies
from foldsift.core.splits import Split, stratified_splits
from foldsift.methods.estimator import require_count
from foldsift.methods.selectors.base import Selector


class Refitting:
    """The plain path: any classifier, fitted anew for each candidate and fold."""

    def __init__(self, classifier: Any, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        self.classifier, self.X, self.y, self.splits = classifier, X, y, splits
        self.labels = np.concatenate([y[held_out] for _, held_out in splits])
        self.chosen: list[int] = []

    def add(self, feature: int) -> None:
        self.chosen.append(feature)

    def errors(self, is_candidate: NDArray, most: int) -> NDArray:
        errors, any_defined = np.full(len(is_candidate), most + 1), False
        for feature in np.flatnonzero(is_candidate):
            X = self.X[:, [*self.chosen, int(feature)]]
            scores = np.concatenate([
                ranking_scores(clone(self.classifier).fit(X[train], self.y[train]), X[held_out])
                for train, held_out in self.splits
            ])  # fmt: skip
            if not np.isnan(scores).any():
                errors[feature], any_defined = ranking_errors(self.labels, scores), True
        if not any_defined:
            raise ValueError(
                f"{type(self.classifier).__name__} scored NaN for every candidate at step "
                f"{len(self.chosen) + 1}, so none can be chosen. Check its settings."
            )
        return errors


class GreedyWrapper(Selector):
    """Add the feature that most raises the cross-validated AUC, until none does.

    The AUC is pooled over one set of inner folds, and starts at 0.5. Among equals the first column
    wins. A constant feature is never a candidate.

    Parameters
    ----------
    estimator : classifier
        `KNN`, `Logistic` and `NaiveBayes` run on compiled kernels. Any other is refitted for each candidate.
    cv : int, splitter or list of (train, test), default=5
        A count gives shuffled, stratified folds that keep groups whole.
    max_features : int, default=100
    random_state : int or None, default=0
        Seeds the folds when `cv` is a count.

    Attributes
    ----------
    order_ : ndarray of shape (n_selected,)
        Column positions, in the order chosen.
    merits_ : ndarray of shape (n_selected,)
        The inner AUC after each. The search maximises it, so it is no estimate of performance.
    ties_ : list of ndarray
        At each step, the other columns that were as good.
    n_candidates_ : int
        The unused, varying features summed over the steps tried.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import GreedyWrapper, NaiveBayes
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> GreedyWrapper(NaiveBayes(), max_features=3).fit_transform(X, y).shape
    (569, 3)
    """

    in_words = "greedy forward selection of up to {max_features} features by the {cv}-fold AUC of {estimator}"
    citation = WALD
    role = "wrapper"

    def __init__(self, estimator: Any, cv: Any = 5, max_features: int = 100, random_state: int | None = 0) -> None:
        self.estimator = estimator
        self.cv = cv
        self.max_features = max_features
        self.random_state = random_state

    def check_settings(self) -> None:
        require_count("max_features", self.max_features)
        if not hasattr(self.estimator, "predict"):
            raise ValueError(f"estimator must be a classifier, not {self.estimator!r}.")
        if isinstance(self.cv, str) or not (hasattr(self.cv, "split") or np.iterable(self.cv)):
            require_count("cv", self.cv, least=2)

    def trace(self) -> dict[str, Any]:
        return {
            "merits": self.merits_.tolist(),
            "ties": [tied.tolist() for tied in self.ties_],
            "candidates": self.n_candidates_,
        }

    def _select(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[NDArray]:
        splits = self._splits(X, y, groups)
        labels = np.concatenate([y[held_out] for _, held_out in splits])
        if len(np.unique(labels)) < 2 or any(y[train].min() == y[train].max() for train, _ in splits):
            raise ValueError(
                "An inner fold holds one class only. Each class needs at least two samples "
                "(or two groups, with groups), and cv must spread them over its folds."
            )
        race = self._race(X, y, splits)
        is_candidate, errors = varies(X), ranking_errors(labels, np.zeros(len(labels)))
        order: list[int] = []
        merits, self.ties_, self.n_candidates_ = [], [], 0
        while errors > 0 and len(order) < self.max_features and is_candidate.any():
            if order:
                race.add(order[-1])
            self.n_candidates_ += int(is_candidate.sum())
            by_feature = race.errors(is_candidate, errors - 1)
            best = np.flatnonzero(by_feature == by_feature.min())
            if by_feature[best[0]] >= errors:
                break
            errors, is_candidate[best[0]] = int(by_feature[best[0]]), False
            order.append(int(best[0]))
            merits.append(auc_from_errors(labels, errors))
            self.ties_.append(best[1:])
        self.order_, self.merits_ = np.array(order, int), np.array(merits)
        return [self.order_]

    def _splits(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[Split]:
        if isinstance(self.cv, Integral):
            return stratified_splits(y, groups, int(self.cv), self.random_state)
        rows = np.arange(len(y))
        splits = [(rows[train], rows[held_out]) for train, held_out in check_cv(self.cv).split(X, y, groups)]
        if groups is not None:
            names = np.asarray(groups)
            if any(np.isin(names[held_out], names[train]).any() for train, held_out in splits):
                raise ValueError("cv puts a group on both sides of a split. Give a count or a group splitter.")
        return splits

    def _race(self, X: NDArray, y: NDArray, splits: list[Split]) -> Any:
        # A subclass may score differently, and kernels cannot train on one row twice.
        compiled = vars(type(self.estimator)).get("race")
        if compiled and compiled.suits(*X.shape) and all(np.bincount(train).max() == 1 for train, _ in splits):
            return compiled(X, y, splits)
        return Refitting(self.estimator, X, y, splits)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # A pipeline does not say whether it imputes, so blanks are left for it to judge.
        tags.input_tags.allow_nan = hasattr(self.estimator, "steps") or get_tags(self.estimator).input_tags.allow_nan
        return tags
