"""What a learner needs to score every candidate of a greedy step at once."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from foldsift.core.splits import Split
from foldsift.kernels.blocks import repacked, to_blocks, vectors
from foldsift.kernels.folds import folds_for
from foldsift.kernels.lanes import WIDTH
from foldsift.kernels.ranking import board_for

FIRST_HEAT, HEAT_CELLS = 256, 1 << 20  # candidates; and values, few enough to stay in the cache


class Race:
    """The inner folds of one search. A subclass gives `add` and `_run`.

    `_run` raises each candidate's entry in `errors` to its true errors, or to any number above the best once it is
    sure to lose.
    """

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        self.folds = folds_for(y, splits)
        self.board = board_for(y[self.folds.held_out])

    @staticmethod
    def suits(n_samples: int, n_features: int) -> bool:
        """Whether it beats fitting each candidate anew."""
        return True

    def errors(self, is_candidate: NDArray, most: int) -> NDArray:
        """Each feature's ranking errors if added. The smallest are exact, unless above `most`."""
        errors = _starting_errors(np.where(is_candidate, 0, most + 1), most)
        self._run(errors, most)
        return errors.reshape(-1)[: len(is_candidate)]

    def add(self, feature: int) -> None:
        raise NotImplementedError

    def _run(self, errors: NDArray, best: int) -> None:
        raise NotImplementedError


class ScreenedRace(Race):
    """Candidates run in heats. A subclass gives `_screen` and `_final`, which work as `_run` does on some blocks.

    `_screen` is quick, and gives each sample a score at least as good as its true one. So it only finds losers.
    """

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        super().__init__(X, y, splits)
        self.blocks = to_blocks(X)

    def _run(self, errors: NDArray, best: int) -> None:
        for heat in _growing(len(errors), FIRST_HEAT // WIDTH, max(8, HEAT_CELLS // self.blocks[0].size)):
            self._screen(heat, errors[heat], best)
            best = self._settle_in_groups(self.blocks[heat], errors[heat], best)

    def _settle_in_groups(self, blocks: NDArray, errors: NDArray, best: int) -> int:
        """The likeliest winners go first: their exact errors rule out most of the others. Returns the new best."""
        by_feature, left = errors.reshape(-1), np.flatnonzero(errors <= best)
        left = left[by_feature[left].argsort(kind="stable")]
        for group in (left[part] for part in _growing(len(left), WIDTH, len(left))):
            if len(finalists := group[by_feature[group] <= best]):
                found = _starting_errors(by_feature[finalists], best)
                self._final(repacked(blocks, finalists), found, best)
                by_feature[finalists], best = found.reshape(-1)[: len(finalists)], min(best, int(found.min()))
        return best

    def _screen(self, heat: slice, errors: NDArray, best: int) -> None:
        raise NotImplementedError

    def _final(self, blocks: NDArray, errors: NDArray, best: int) -> None:
        raise NotImplementedError


def _growing(length: int, size: int, most: int) -> Iterator[slice]:
    start = 0
    while start < length:
        size = min(size, most)
        yield slice(start, start + size)
        start, size = start + size, size * 8


def _starting_errors(known: NDArray, best: int) -> NDArray:
    """In blocks. The lanes that fill up the last one are out of the race."""
    errors = vectors(-(-len(known) // WIDTH), dtype=np.int64)
    errors[-1] = best + 1
    errors.reshape(-1)[: len(known)] = known
    return errors
