"""A greedy step for logistic regression."""

from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from foldsift.core.splits import Split
from foldsift.kernels import logistic, logistic_screen
from foldsift.kernels.blocks import vectors
from foldsift.kernels.lanes import WIDTH
from foldsift.kernels.logistic import Accuracy
from foldsift.kernels.logistic_queue import fit_queue, queue_for
from foldsift.kernels.panels import dense_panels, sparse_products
from foldsift.kernels.ranking import judge
from foldsift.methods.learners.newton import warn_of_limit
from foldsift.methods.learners.race import ScreenedRace

EXACT = Accuracy(tolerance=1e-5, caution=0.0)
ROUGH = Accuracy(tolerance=0.5, caution=1.5)  # it can only rule a candidate out
LEAST_CURVATURE = 1e-4  # below it some samples are separated, and no bound would hold


@lru_cache(maxsize=128)
def _pairs(size: int) -> NDArray:
    return np.array(np.triu_indices(size))


class FoldFit:
    """One inner fold's fit on the chosen features. `matrix` and `beta` have the intercept last."""

    def __init__(self, rows: NDArray, n_train: int, matrix: NDArray, beta: NDArray) -> None:
        order = np.count_nonzero(matrix[:n_train], axis=0).argsort(kind="stable")
        self.matrix, self.n_train, self.n_held_out = matrix[:, order], n_train, len(rows) - n_train
        columns, size = np.vstack([self.matrix[:n_train].T, np.ones(n_train)]).copy(), len(order)
        self.design = logistic.Design(
            rows, matrix[:, -1].copy(), sparse_products(columns, np.arange(size), np.full(size, size)),
            sparse_products(columns, *_pairs(size)), self.matrix[n_train:].copy(), beta[order],
        )  # fmt: skip
        self.start, self.fit, self.margins = logistic.fit_for(self.design), logistic.fit_for(self.design), matrix @ beta

    @classmethod
    def of_intercept(cls, y: NDArray, train: NDArray, held_out: NDArray) -> Self:
        rows, share = np.concatenate([train, held_out]).astype(np.int64), y[train].mean()
        return cls(rows, len(train), 2.0 * y[rows, None] - 1, np.log([share / (1 - share)]))

    def extended(self, blocks: NDArray, feature: int) -> Self:
        self.score(blocks, np.array([feature]), EXACT, np.empty((len(blocks), self.n_held_out, WIDTH)), 0)
        matrix, beta = np.column_stack([self.fit.x[:, 0], self.matrix]), self.fit.beta[: len(self.fit.system), 0]
        return type(self)(self.design.rows, self.n_train, matrix, np.concatenate([beta[-1:], beta[:-1]]))

    def difficulty(self) -> float:
        return float(np.logaddexp(0, -self.margins[self.n_train :]).sum())

    def score(self, blocks: NDArray, columns: NDArray, accuracy: Accuracy, scores: NDArray, first_slot: int) -> None:
        """Put these columns' held-out log-odds in scores[block, first_slot:]."""
        queue = queue_for(blocks, columns, self.design, scores, first_slot)
        if not fit_queue(queue, self.design, accuracy, self.start, self.fit):
            warn_of_limit("A candidate's logistic regression", accuracy.most_steps)

    @cached_property
    def whitened(self) -> tuple[logistic_screen.Whitened, logistic_screen.Guess] | None:
        design, n = self.design, self.n_train
        misses = expit(-self.margins[:n])
        weights = misses * (1 - misses)
        curvatures, axes = np.linalg.eigh((self.matrix[:n].T * weights) @ self.matrix[:n])
        if not curvatures[0] > LEAST_CURVATURE:
            return None
        matrix = self.matrix @ (axes / np.sqrt(curvatures))
        base = logistic_screen.Whitened(
            rows=design.rows,
            signs=design.signs.astype(np.float32),
            matrix=dense_panels(matrix[:n]),
            weighted=dense_panels(matrix[:n] * weights[:, None]),
            columns=dense_panels(matrix.T),
            margins=self.margins.astype(np.float32),
            misses=misses.astype(np.float32),
            weights=weights.astype(np.float32),
            leverages=np.square(matrix).sum(axis=1).astype(np.float32),
            stretch=max(curvatures[0] ** -0.5, 2 * (len(matrix) / n) ** 0.5),  # a candidate is scaled on all rows
            beta_length=float(np.linalg.norm(design.beta)),
        )
        return base, logistic_screen.guess_for(base)


class LogisticRace(ScreenedRace):
    """Where the screen finds no bound, a rough Newton fit stands in: fold by fold, the hardest first."""

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        super().__init__(X, y, splits)
        self.standardised = vectors(*self.blocks.shape[:2], dtype=np.float32)
        logistic_screen.standardise(self.blocks, self.standardised)
        self._take([FoldFit.of_intercept(y, train, held_out) for train, held_out in splits if len(held_out)])

    def add(self, feature: int) -> None:
        block, lane = divmod(feature, WIDTH)
        self._take([fit.extended(self.blocks[block, None], lane) for fit in self.fits])

    def _take(self, fits: list[FoldFit]) -> None:
        self.fits = sorted(fits, key=FoldFit.difficulty, reverse=True)
        self.starts = [0, *accumulate(fit.n_held_out for fit in self.fits)]
        signs = np.concatenate([fit.design.signs[fit.n_train :] for fit in self.fits])
        self.board = self.board._replace(is_positive=(signs > 0).astype(np.int64))

    def _screen(self, heat: slice, errors: NDArray, best: int) -> None:
        blocks, is_positive = self.standardised[heat], self.board.is_positive
        scores = vectors(len(blocks), len(is_positive))
        for fit, (start, end) in zip(self.fits, pairwise(self.starts), strict=True):
            if fit.whitened:
                logistic_screen.screen_fold(blocks, *fit.whitened, start, scores)
            else:
                scores[:, start:end] = np.where(is_positive[start:end, None], np.inf, -np.inf)
        judge(scores, len(is_positive), False, self.board, errors, best)
        self._fill_in(self.blocks[heat], scores, errors, best, ROUGH)

    def _final(self, blocks: NDArray, errors: NDArray, best: int) -> None:
        self._fill_in(blocks, np.full((len(blocks), self.starts[-1], WIDTH), np.inf), errors, best, EXACT)

    def _fill_in(self, blocks: NDArray, scores: NDArray, errors: NDArray, best: int, accuracy: Accuracy) -> None:
        """Fit where a fold's scores are infinite, for the candidates that are still in the race."""
        for fit, (start, end) in zip(self.fits, pairwise(self.starts), strict=True):
            if len(due := np.flatnonzero((errors <= best) & np.isinf(scores[:, start]))):
                fit.score(blocks, due, accuracy, scores, start)
                judge(scores, end, False, self.board, errors, best)
        judge(scores, self.starts[-1], True, self.board, errors, best)
