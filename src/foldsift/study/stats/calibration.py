"""From held-out scores to a probability and a cut-off."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from foldsift.methods.learners.newton import fit_logistic


class Calibration(NamedTuple):
    slope: float
    intercept: float

    def __call__(self, scores: NDArray | float) -> NDArray:
        return expit(self.slope * np.asarray(scores) + self.intercept)


def calibrate(y: NDArray, scores: NDArray) -> Calibration:
    """A logistic fit to scores[repeat, sample]. A weak prior keeps it finite when the classes do not overlap.

    It never turns a score round, nor flattens it altogether, so a cut-off on either is a cut-off on the other.
    """
    mean, sd = scores.mean(), scores.std() or 1.0
    (slope,), intercept = fit_logistic((scores.reshape(-1, 1) - mean) / sd, np.tile(y, len(scores)), 0.05 * len(scores))
    if slope < 0.01:
        slope, intercept = 0.01, logit(y.mean())
    return Calibration(float(slope / sd), float(intercept - slope * mean / sd))


def calibration_line(y: NDArray, probabilities: NDArray) -> Calibration:
    """A slope of 1 and an intercept of 0 mean that the probabilities were right."""
    (slope,), intercept = fit_logistic(logit(probabilities.clip(1e-9, 1 - 1e-9))[:, None], y, 1e-3)
    return Calibration(float(slope), intercept)


def cutoff(y: NDArray, scores: NDArray, specificity: float | None) -> float:
    """Scores above it are called positive. Without a `specificity`, it makes that equal to the sensitivity."""
    negatives, positives = np.sort(scores[..., y == 0], axis=None), np.sort(scores[..., y == 1], axis=None)
    if specificity is not None:  # this quantile is right for a new sample, and not only for these
        return float(np.quantile(negatives, min(1, specificity * (1 + 0.5 / (y == 0).sum()))))
    steps = np.unique(scores)
    options = (steps[1:] + steps[:-1]) / 2 if len(steps) > 1 else steps
    right = (
        negatives.searchsorted(options, "right") / len(negatives),
        1 - positives.searchsorted(options, "right") / len(positives),
    )
    return float(options[np.abs(right[0] - right[1]).argmin()])


def unseen_calls(y: NDArray, scores: NDArray, fold: NDArray, specificity: float | None) -> NDArray:
    """calls[repeat, sample], each by a cut-off from the other folds of its repeat."""
    calls = np.empty(scores.shape, bool)
    for repeat, number in np.ndindex(len(scores), fold.max() + 1):
        judged = fold[repeat] == number
        calls[repeat, judged] = scores[repeat, judged] > cutoff(y[~judged], scores[repeat, ~judged], specificity)
    return calls
