"""WEKA's logistic regression, solved to its optimum."""

import numpy as np
from numpy.typing import NDArray

from foldsift.core.scaling import standardised
from foldsift.core.splits import Split
from foldsift.kernels import logistic
from foldsift.kernels.blocks import column, to_blocks, vectors
from foldsift.kernels.lanes import WIDTH
from foldsift.kernels.ranking import visiting_plan
from foldsift.methods.learners.base import Linear, LogOddsLearner
from foldsift.methods.learners.newton import fit_logistic, warn_of_limit
from foldsift.methods.learners.race import Race

# (tolerance, caution) for `fit_fold`. A rough fit can only rule a candidate out; the rest are refitted.
ROUGH, EXACT = (0.5, 1.5), (1e-5, 0.0)
HEAT_CELLS = 1 << 19  # a heat of candidates holds about this many values, to stay in the cache


class _Fold:
    """One inner fold's design for the chosen features, and their fitted coefficients."""

    def __init__(self, y: NDArray, train: NDArray, held_out: NDArray) -> None:
        self.rows, self.n_train = np.concatenate([train, held_out]).astype(np.int64), len(train)
        self.n_held_out = len(held_out)
        self.design = (2.0 * y[self.rows] - 1)[:, None].copy()
        self.columns = self.design[: len(train)].T.copy()
        self.products = np.ones((1, len(train)))
        self.beta = np.log([y[train].mean() / (1 - y[train].mean())])

    def add(self, standardised_column: NDArray, beta: NDArray) -> None:
        self.design = np.column_stack([self.design, standardised_column[self.rows] * self.design[:, 0]])
        self.columns = self.design[: self.n_train].T.copy()
        self.products = np.concatenate([self.products, self.columns * self.columns[-1]])
        self.beta = beta

    def difficulty(self) -> float:
        return float(np.logaddexp(0, -self.design[self.n_train :] @ self.beta).sum())


class LogisticRace(Race):
    """Candidates run in heats, fold by fold, and drop out once they cannot match the best so far."""

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        super().__init__(X, y, splits)
        self.blocks = to_blocks(X)
        self.moments = vectors(len(splits), len(self.blocks), 2)
        logistic.standardise(self.blocks, self.trains, self.moments)
        self.fits = [_Fold(y, *split) for split in splits]
        self.heat_size = max(8, HEAT_CELLS // (len(y) * WIDTH))

    def add(self, feature: int) -> None:
        blocks, moments = self._repacked(np.array([feature]))
        for fit, fold_moments in zip(self.fits, moments, strict=True):
            states = self._fit(fit, blocks, fold_moments, np.zeros(WIDTH + 1, np.int64), 1, EXACT)[1]
            mean, scale = column(fold_moments, 0)
            fit.add((column(blocks, 0) - mean) * scale, column(states, 0)[: len(fit.beta) + 1].copy())

    def _run(self, errors: NDArray, best: int) -> None:
        order = np.argsort([-fit.difficulty() for fit in self.fits])
        slots = [np.flatnonzero(self.folds == fold) for fold in order]
        plans = np.split(visiting_plan(np.concatenate(slots), self.is_positive), np.cumsum([*map(len, slots)])[:-1])
        stages = list(zip(order, plans, strict=True))
        by_feature = errors.reshape(-1)
        start, size = 0, max(self.heat_size // 32, 2)
        while start < len(self.blocks):
            heat = slice(start, start + size)
            counts = self._heat(self.blocks[heat], self.moments[:, heat], errors[heat], best, stages, ROUGH)[0]
            alive = np.flatnonzero(errors[heat] == 0)
            alive = alive[counts.reshape(-1)[alive].argsort(kind="stable")]
            # The likeliest winners go first: their exact errors rule out most of the others.
            for finalists in (alive[:WIDTH], alive[WIDTH:]):
                by_feature[start * WIDTH + finalists] = best + 1
                finalists = start * WIDTH + finalists[2 * counts.reshape(-1)[finalists] <= best]
                if len(finalists):
                    by_feature[finalists] = self._final(finalists, best, stages)
                    best = min(best, int(by_feature[finalists].min()))
            start, size = start + size, min(size * 4, self.heat_size)

    def _final(self, features: NDArray, best: int, stages: list) -> NDArray:
        blocks, moments = self._repacked(features)
        errors = vectors(len(blocks), dtype=np.int64)
        errors.reshape(-1)[:] = np.where(np.arange(errors.size) < len(features), 0, best + 1)
        margins = self._heat(blocks, moments, errors, best, stages, EXACT)[1]
        if len(margins) == len(stages):
            pooled = np.concatenate([margins[fold] for fold in range(len(stages))], axis=1)
            logistic.count_errors(pooled, self.is_positive, self.network, self.scores, self.tags, errors, best)
        return errors.reshape(-1)[: len(features)]

    def _heat(
        self, blocks: NDArray, moments: NDArray, errors: NDArray, best: int, stages: list, accuracy: tuple
    ) -> tuple[NDArray, dict[int, NDArray]]:
        """Mark the losers in `errors`. Returns the misordered pairs counted and each fold's margins."""
        misfits = vectors(len(blocks), len(self.rows), dtype=np.float32)
        counts = np.zeros(errors.shape, np.int32)
        queue, racing = np.empty(errors.size + WIDTH, np.int64), np.flatnonzero(errors == 0)
        queue[: len(racing)], n_queued, margins = racing, len(racing), {}
        for fold, plan in stages:
            if not n_queued:
                break
            margins[fold] = self._fit(self.fits[fold], blocks, moments[fold], queue, n_queued, accuracy)[0]
            n_queued = logistic.drop_losers(margins[fold], plan, misfits, counts, errors, best, queue)
        return counts, margins

    def _fit(
        self, fit: _Fold, blocks: NDArray, moments: NDArray, queue: NDArray, n_queued: int, accuracy: tuple
    ) -> tuple[NDArray, NDArray]:
        size = len(fit.beta) + 1
        margins = np.zeros((len(blocks), fit.n_held_out, WIDTH))
        states = np.empty((len(blocks), 2 * size + 2, WIDTH))
        scratch = vectors(logistic.scratch_size(max(len(self.y), len(fit.rows)), size))
        block, lane = np.divmod(queue[: n_queued if accuracy is EXACT else 0], WIDTH)
        logistic.fit_fold(
            blocks, moments, fit.rows, fit.design, fit.columns, fit.products, fit.beta,
            queue, n_queued, *accuracy, scratch, states, margins,
        )  # fmt: skip
        if len(block) and states[block, -1, lane].max() >= logistic.MAX_ITERATIONS:
            warn_of_limit("A candidate's logistic regression", logistic.MAX_ITERATIONS)
        return margins, states

    def _repacked(self, features: NDArray) -> tuple[NDArray, NDArray]:
        """The blocks and moments of these features alone."""
        block, lane = np.divmod(np.resize(features, (-(-len(features) // WIDTH), WIDTH)), WIDTH)
        return (
            self.blocks[block, :, lane].transpose(0, 2, 1).copy(),
            self.moments[:, block, :, lane].transpose(2, 0, 3, 1).copy(),
        )


class Logistic(Linear, LogOddsLearner):
    """Logistic regression on standardised features with a ridge of 1e-8, as in WEKA.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features)
    intercept_ : ndarray of shape (1,)
    weights_ : ndarray of shape (n_features,)
        The coefficients of the standardised features.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import Logistic
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> Logistic().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "logistic regression"

    race = LogisticRace

    def _fit(self, X: NDArray, y: NDArray) -> None:
        Z, self.mean_, self.sd_ = standardised(X, ddof=1)
        self.weights_, self.offset_ = fit_logistic(Z, y, logistic.RIDGE)
