"""Scores and how well they rank."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 1 << 18  # weights taken at once, so that the running sums stay in the cache


def ranking_errors(y: NDArray, scores: NDArray) -> int:
    """Twice the misordered (positive, negative) pairs, plus the tied ones."""
    positives, negatives = np.sort(scores[y == 1]), scores[y == 0]
    return int(positives.searchsorted(negatives, "left").sum() + positives.searchsorted(negatives, "right").sum())


def auc_from_errors(y: NDArray, errors: int) -> float:
    halves = 2 * int(np.sum(y == 1)) * int(np.sum(y == 0))
    return (halves - errors) / halves


def strata_of(y: NDArray, batches: NDArray | None) -> list[tuple[NDArray, NDArray]]:
    """The positives' and the negatives' rows in each batch that has both."""
    batches = np.zeros(len(y), int) if batches is None else batches
    found = [[np.flatnonzero((batches == batch) & (y == code)) for code in (1, 0)] for batch in np.unique(batches)]
    return [(positives, negatives) for positives, negatives in found if len(positives) and len(negatives)]


def weighted_aucs(y: NDArray, scores: NDArray, weights: NDArray, batches: NDArray | None = None) -> NDArray:
    """Every held-out AUC comes from here: one for each column of weights[sample, draw], over scores[repeat, sample].

    Only samples of one batch are compared. With no such pair, it is NaN. Equal counts give exactly equal AUCs.
    """
    (won, pairs), width = np.zeros((2, weights.shape[1])), max(16, BLOCK // len(y))
    for positives, negatives in strata_of(y, batches):
        places = [_places(repeat, positives, negatives) for repeat in scores]
        for draws in (slice(start, start + width) for start in range(0, len(won), width)):
            block = np.ascontiguousarray(weights[:, draws])
            of_positives = block[positives].astype(float)
            below = np.zeros((len(negatives) + 1, block.shape[1]), np.result_type(block, np.int32))
            for order, first, last in places:
                np.cumsum(block.take(order, axis=0), axis=0, out=below[1:])
                won[draws] += np.einsum("ij,ij->j", of_positives, below.take(first, axis=0) + below.take(last, axis=0))
            pairs[draws] += of_positives.sum(axis=0) * below[-1]
    return won / np.where(pairs > 0, 2 * len(scores) * pairs, np.nan)


def _places(scores: NDArray, positives: NDArray, negatives: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """The negatives in rising order; and for each positive, how many are below it, and how many not above."""
    order = negatives[scores[negatives].argsort()]
    rising, wanted = scores[order], scores[positives]
    return order, rising.searchsorted(wanted, "left"), rising.searchsorted(wanted, "right")


def mean_auc(y: NDArray, scores: NDArray, batches: NDArray | None = None) -> float:
    """Over the repeats in scores[repeat, sample]."""
    return float(weighted_aucs(y, scores, np.ones((len(y), 1)), batches)[0])


def auc(y: NDArray, scores: NDArray, batches: NDArray | None = None) -> float:
    """The chance that a positive outscores a negative; a tie counts half."""
    return mean_auc(y, scores[None], batches)


def ranking_scores(classifier: Any, X: NDArray) -> NDArray:
    """Log-odds or decision values where there are any, since probabilities saturate and tie."""
    if hasattr(classifier, "decision_function"):
        return np.asarray(classifier.decision_function(X), float)
    if hasattr(classifier, "predict_proba"):
        return np.asarray(classifier.predict_proba(X)[:, 1], float)
    return np.asarray(classifier.predict(X), float)
