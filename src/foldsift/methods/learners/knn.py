"""Five nearest neighbours, weighted by 1 / distance."""

import numpy as np
from numpy.typing import NDArray

from foldsift.core.scaling import by_range, scaled
from foldsift.core.splits import Split
from foldsift.kernels import knn
from foldsift.kernels.blocks import column, to_blocks, vectors
from foldsift.methods.learners.base import ProbabilityLearner
from foldsift.methods.learners.race import Race


class KNNRace(Race):
    """Keeps the chosen features' squared distances, nearest first, which a candidate only adds to."""

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        super().__init__(X, y, splits)
        self.blocks, self.n_chosen = to_blocks(X), 0
        self.distances = np.sort(np.where(self.trains, 0.0, np.inf))[self.folds]
        self.neighbours = np.argsort(~self.trains, axis=1, kind="stable").astype(np.int32)[self.folds]
        self.scratch = vectors((len(splits) + 2) * len(y))

    def add(self, feature: int) -> None:
        x = column(self.blocks, feature)
        by_fold = np.array([scaled(x, *by_range(x[train])) for train in self.trains])
        for slots in self._slices():
            folds, neighbours = self.folds[slots, None], self.neighbours[slots]
            gaps = by_fold[folds, self.rows[slots, None]] - by_fold[folds, neighbours]
            distances = self.distances[slots] + np.square(gaps)
            order = distances.argsort(axis=1)
            self.distances[slots] = np.take_along_axis(distances, order, axis=1)
            self.neighbours[slots] = np.take_along_axis(neighbours, order, axis=1)
        self.n_chosen += 1

    def _slices(self) -> list[slice]:
        """With thousands of samples, whole sample-by-sample temporaries would outgrow the matrix."""
        return [slice(start, start + 128) for start in range(0, len(self.rows), 128)]

    def _run(self, errors: NDArray, best: int) -> None:
        # Only the order of visits rests on this rough score.
        rough = (self.y[self.neighbours[:, :10]] * np.linspace(1, 0.1, min(10, len(self.y)))).sum(axis=1)
        knn.race(
            self.blocks, self.y, self.trains, self.rows, self.folds, self.trains.sum(axis=1),
            self.neighbours, self.distances, self.n_chosen + 1, self.scratch,
            self.is_positive, self._hardest_first(rough), self.network,
            self.scores, self.misfits, self.tags, errors, best,
        )  # fmt: skip


class KNN(ProbabilityLearner):
    """WEKA's IBk with `-K 5 -I`, except that ranges come from the training samples alone.

    Features are scaled to [0, 1]. Every sample as near as the fifth nearest votes.

    Attributes
    ----------
    low_, span_ : ndarray of shape (n_features,)
    samples_ : ndarray of shape (n_samples, n_features)
        The scaled training samples, the `n_positive_` positive ones first.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import KNN
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> KNN().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "distance-weighted 5-nearest neighbours"

    race = KNNRace

    def _fit(self, X: NDArray, y: NDArray) -> None:
        self.low_, self.span_ = by_range(X)
        self.samples_ = scaled(X[np.argsort(-y, kind="stable")], self.low_, self.span_)
        self.n_positive_ = int(y.sum())

    def _score(self, X: NDArray) -> NDArray:
        queries, samples = (
            to_blocks(scaled(X, self.low_, self.span_).T),
            np.require(self.samples_, float, ["C", "W"]),
        )
        out = vectors(len(queries))
        knn.probabilities(queries, samples, self.n_positive_, vectors(len(samples)), out)
        return out.reshape(-1)[: len(X)]
