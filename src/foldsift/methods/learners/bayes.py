"""WEKA's naive Bayes."""

import math

import numpy as np
from numpy.typing import NDArray

from foldsift.core.splits import Split
from foldsift.kernels import bayes
from foldsift.kernels.blocks import column, from_blocks, to_blocks, vectors
from foldsift.kernels.distinct import tally_for
from foldsift.kernels.folds import folds_for
from foldsift.kernels.lanes import WIDTH
from foldsift.methods.learners.base import LogOddsLearner
from foldsift.methods.learners.race import Race

SLICE_CELLS = 1 << 16


def _prior_log_odds(y: NDArray) -> float:
    return math.log((y.sum() + 1) / (len(y) - y.sum() + 1))


class BayesRace(Race):
    """Each feature's held-out log ratios are computed once; a candidate is then one addition."""

    def __init__(self, X: NDArray, y: NDArray, splits: list[Split]) -> None:
        super().__init__(X, y, splits)
        self.terms = vectors(-(-X.shape[1] // WIDTH), len(self.folds.held_out))
        # A slice at a time, so that only the terms leave the cache.
        step = max(1, SLICE_CELLS // (len(y) * WIDTH))
        tally, models = tally_for(self.folds), vectors(step, len(splits), bayes.MODEL_SIZE)
        room = vectors(bayes.room_for_ratios(len(self.folds.held_out)))
        for start in range(0, len(self.terms), step):
            blocks = to_blocks(X[:, start * WIDTH : (start + step) * WIDTH])
            bayes.fit_models(blocks, self.folds, tally, models)
            bayes.log_ratios(blocks, models, self.folds, room, self.terms[start : start + step])
        self.base = np.array([_prior_log_odds(y[train]) for train, _ in splits])[self.folds.fold_of]

    def add(self, feature: int) -> None:
        self.base += column(self.terms, feature)

    def _run(self, errors: NDArray, best: int) -> None:
        bayes.race(self.terms, self.base, self.board, errors, best)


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

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import NaiveBayes
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> NaiveBayes().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "naive Bayes"

    race = BayesRace

    def _fit(self, X: NDArray, y: NDArray) -> None:
        blocks, folds = to_blocks(X), folds_for(y, [(np.arange(len(y)), np.arange(0))])
        models = vectors(len(blocks), 1, bayes.MODEL_SIZE)
        bayes.fit_models(blocks, folds, tally_for(folds), models)
        self.model_ = from_blocks(models[:, 0], X.shape[1])
        self.prior_ = _prior_log_odds(y)

    def _score(self, X: NDArray) -> NDArray:
        blocks, folds = to_blocks(X), folds_for(np.zeros(0, int), [(np.arange(0), np.arange(len(X)))])
        terms, room = vectors(len(blocks), len(X)), vectors(bayes.room_for_ratios(len(X)))
        bayes.log_ratios(blocks, to_blocks(self.model_)[:, None], folds, room, terms)
        # Summed left to right from the prior, as the search adds them.
        terms[0, :, 0] += self.prior_
        return from_blocks(terms, X.shape[1]).cumsum(axis=1)[:, -1].copy()
