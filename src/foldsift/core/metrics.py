"""Scores and how well they rank."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def ranking_errors(y: NDArray, scores: NDArray) -> int:
    """Twice the misordered (positive, negative) pairs, plus the tied ones."""
    positives, negatives = np.sort(scores[y == 1]), scores[y == 0]
    return int(positives.searchsorted(negatives, "left").sum() + positives.searchsorted(negatives, "right").sum())


def auc_from_errors(y: NDArray, errors: int) -> float:
    halves = 2 * int(np.sum(y == 1)) * int(np.sum(y == 0))
    return (halves - errors) / halves


def auc(y: NDArray, scores: NDArray) -> float:
    """The chance that a positive outscores a negative; a tie counts half."""
    return auc_from_errors(y, ranking_errors(y, scores))


def ranking_scores(classifier: Any, X: NDArray) -> NDArray:
    """Log-odds or decision values where there are any, since probabilities saturate and tie."""
    if hasattr(classifier, "decision_function"):
        return np.asarray(classifier.decision_function(X), float)
    if hasattr(classifier, "predict_proba"):
        return np.asarray(classifier.predict_proba(X)[:, 1], float)
    return np.asarray(classifier.predict(X), float)


def mean_auc(y: NDArray, scores: NDArray) -> float:
    """Over the repeats in scores[repeat, sample]. Equal counts of errors give exactly equal means."""
    halves = 2 * int(np.sum(y == 1)) * int(np.sum(y == 0)) * len(scores)
    return (halves - sum(ranking_errors(y, repeat) for repeat in scores)) / halves
