"""Five nearest neighbours, weighted by 1 / distance."""

import numpy as np
from numpy.typing import NDArray

from foldsift.core.scaling import by_range, scaled
from foldsift.core.splits import Split
from foldsift.kernels import knn, knn_screen
from foldsift.kernels.blocks import column, to_blocks, vectors
from foldsift.methods.learners.base import ProbabilityLearner
from foldsift.methods.learners.race import ScreenedRace


class KNNRace(ScreenedRace):
    """Keeps the chosen features' squared distances, nearest first, which a candidate only adds to."""

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        super().__init__(X, y, splits)
        rows, self.is_positive = self.folds.training[self.folds.fold_of], self.board.is_positive
        self._take(knn.Neighbours(rows, np.zeros(rows.shape), np.arange(len(rows)), 1))
        self.room = vectors((len(splits) + 1) * len(y))
        self.rough_room = vectors(len(self.room), dtype=np.float32)

    @staticmethod
    def suits(n_samples: int, n_features: int) -> bool:
        """Its lists take 16 bytes for each pair of samples, and sorting them costs as much as 50 plain fits."""
        return n_samples <= 2000 or n_features > 50

    def add(self, feature: int) -> None:
        x, folds, lean = column(self.blocks, feature), self.folds, np.zeros(len(self.is_positive))
        for fold, (n_positive, n_train) in enumerate(zip(folds.n_positive, folds.n_train, strict=True)):
            values = scaled(x, *by_range(x[folds.training[fold, :n_train]]))
            slots = slice(*folds.starts[fold : fold + 2])
            lean[slots] = np.log(
                self._lengthen(values, slots, slice(n_positive, n_train))
                / self._lengthen(values, slots, slice(n_positive))
            )
        self._take(self.near._replace(visits=self._hardest_first(lean), n_features=self.near.n_features + 1))

    def _take(self, near: knn.Neighbours) -> None:
        with np.errstate(over="ignore"):
            self.near, self.rough_near = near, near._replace(floors=near.floors.astype(np.float32))
        self.board = self.board._replace(is_positive=self.is_positive[near.visits])

    def _lengthen(self, values: NDArray, slots: slice, members: slice) -> NDArray:
        """Add a feature to the distances from some slots to one class. Returns how far each is from the class."""
        rows, floors = self.near.rows[slots, members], self.near.floors[slots, members]
        floors += np.square(values[self.folds.held_out[slots], None] - values[rows])
        order = floors.argsort(axis=1) + np.arange(0, floors.size, floors.shape[1])[:, None]
        rows[:], floors[:] = rows.take(order), floors.take(order)
        return np.clip(floors[:, :4].sum(axis=1), 1e-9, 1e9)

    def _hardest_first(self, scores: NDArray) -> NDArray:
        """An order of the slots that takes both classes in step, each from its worst-ranked sample."""
        progress = np.empty(len(scores))
        for label, sign in ((0, -1), (1, 1)):
            slots = np.flatnonzero(self.is_positive == label)
            progress[slots[np.argsort(sign * scores[slots])]] = np.arange(len(slots)) / len(slots)
        return progress.argsort()

    def _screen(self, heat: slice, errors: NDArray, best: int) -> None:
        knn_screen.screen(self.blocks[heat], self.folds, self.rough_near, self.rough_room, self.board, errors, best)

    def _final(self, blocks: NDArray, errors: NDArray, best: int) -> None:
        knn.race(blocks, self.folds, self.near, self.room, self.board, errors, best)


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
