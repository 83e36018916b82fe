"""WEKA's naive Bayes."""

import math

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels import bayes
from foldsift.kernels.blocks import column, from_blocks, to_blocks, vectors
from foldsift.kernels.ranking import sorting_network
from foldsift.learners.base import LogOddsLearner
from foldsift.learners.race import Race
from foldsift.splits import Split


def _fit_models(blocks: NDArray, y: NDArray, trains: NDArray) -> NDArray:
    models, n = vectors(len(blocks), len(trains), bayes.MODEL_SIZE), len(y)
    bayes.fit_models(blocks, y, trains, sorting_network(n), vectors(n), vectors(n, dtype=np.int64), models)
    return models


def _log_ratios(blocks: NDArray, models: NDArray, rows: NDArray, folds: NDArray) -> NDArray:
    terms = vectors(len(blocks), len(rows))
    bayes.log_ratios(blocks, models, rows, folds, terms)
    return terms


def _prior_log_odds(y: NDArray) -> float:
    return math.log((y.sum() + 1) / (len(y) - y.sum() + 1))


class BayesRace(Race):
    """Each feature's held-out log ratios are computed once; a candidate is then one addition."""

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        super().__init__(X, y, splits)
        blocks = to_blocks(X)
        self.terms = _log_ratios(blocks, _fit_models(blocks, y, self.trains), self.rows, self.folds)
        self.base = np.array([_prior_log_odds(y[train]) for train, _ in splits])[self.folds]

    def add(self, feature: int) -> None:
        self.base += column(self.terms, feature)

    def _run(self, errors: NDArray, best: int) -> None:
        bayes.race(
            self.terms, self.base, self.is_positive, self._hardest_first(self.base), self.network,
            self.scores, self.misfits, self.tags, errors, best,
        )  # fmt: skip


class NaiveBayes(LogOddsLearner):
    """Gaussian naive Bayes on a grid, as in WEKA.

    Each feature is snapped to a grid whose step is the mean gap between its distinct training
    values. A value's likelihood is the normal mass of its grid cell, with a floor.

    Attributes
    ----------
    model_ : ndarray of shape (6, n_features)
        The grid's step and origin, then each class's mean and SD in grid steps.
    prior_ : float
        The smoothed log-odds of the positive class.
    """

    race = BayesRace

    def _fit(self, X: NDArray, y: NDArray) -> None:
        models = _fit_models(to_blocks(X), y, np.ones((1, len(y)), bool))
        self.model_ = from_blocks(models[:, 0], X.shape[1])
        self.prior_ = _prior_log_odds(y)

    def _score(self, X: NDArray) -> NDArray:
        rows = np.arange(len(X))
        terms = _log_ratios(to_blocks(X), to_blocks(self.model_)[:, None], rows, np.zeros_like(rows))
        # Summed left to right from the prior, as the search adds them.
        terms[0, :, 0] += self.prior_
        return from_blocks(terms, X.shape[1]).cumsum(axis=1)[:, -1].copy()
