"""What a learner needs to score every candidate of a greedy step at once."""

import numpy as np
from numpy.typing import NDArray

from foldsift.core.splits import Split
from foldsift.kernels.blocks import vectors
from foldsift.kernels.lanes import WIDTH
from foldsift.kernels.ranking import sorting_network, visiting_plan


class Race:
    """The inner folds of one search. A *slot* is one held-out score: a row in a fold.

    A subclass gives `add` and `_run`. `_run` finds the candidates still in the race marked 0. It
    gives each its errors, or any number above the best once it is sure to lose.
    """

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        self.y, self.splits = y, splits
        self.trains = np.zeros((len(splits), len(y)), bool)
        for fold, (train, _) in enumerate(splits):
            self.trains[fold, train] = True
        self.rows = np.concatenate([held_out for _, held_out in splits]).astype(np.int64)
        self.folds = np.repeat(np.arange(len(splits)), [len(held_out) for _, held_out in splits])
        self.is_positive = y[self.rows]
        self.network = sorting_network(len(self.rows))
        self.scores = vectors(len(self.rows))
        self.misfits = vectors(len(self.rows), dtype=np.float32)
        self.tags = vectors(max(len(self.rows), len(y)), dtype=np.int64)

    def errors(self, is_candidate: NDArray, most: int) -> NDArray:
        """Each feature's ranking errors if added. The smallest are exact, unless above `most`."""
        errors = vectors(-(-len(is_candidate) // WIDTH), dtype=np.int64)
        errors[:] = most + 1
        by_feature = errors.reshape(-1)[: len(is_candidate)]
        by_feature[is_candidate] = 0
        self._run(errors, most)
        return by_feature

    def add(self, feature: int) -> None:
        raise NotImplementedError

    def _run(self, errors: NDArray, best: int) -> None:
        raise NotImplementedError

    def _hardest_first(self, scores: NDArray) -> NDArray:
        """A visiting plan that takes both classes in step, each from its worst-ranked sample."""
        progress = np.empty(len(scores))
        for label, sign in ((0, -1), (1, 1)):
            slots = np.flatnonzero(self.is_positive == label)
            progress[slots[np.argsort(sign * scores[slots])]] = np.arange(len(slots)) / len(slots)
        return visiting_plan(progress.argsort(), self.is_positive)
