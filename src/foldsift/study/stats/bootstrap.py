"""The AUC of the best of many methods, corrected for having picked it (Tsamardinos and others 2018)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.core.citations import Citation
from foldsift.core.splits import class_counts

CITATION = Citation(
    "Tsamardinos et al. 2018",
    "Tsamardinos I, Greasidou E, Borboudakis G. Bootstrapping the out-of-sample predictions for efficient and "
    "accurate cross-validation. Machine Learning, 2018.",
)
N_DRAWS = 1000
# Cross-validation errs by more than a fixed test set of the same size would, as its folds share
# their training samples. This is the least factor tried that covered 90% in every simulation.
WIDENING = 1.5


class Estimate(NamedTuple):
    auc: float
    low: float
    high: float


def draw_samples(y: NDArray, groups: NDArray, seed: int) -> NDArray:
    """How often each sample is in each draw, as [sample, draw].

    Whole groups are drawn, within the strata of each class and of mixed groups. A draw is kept
    only if both classes are in it, and both are also left out.
    """
    counts, rng = class_counts(y, groups), np.random.default_rng(seed)
    strata = (counts > 0) @ [1, 2]
    times = np.zeros((len(counts), 2 * N_DRAWS))
    for stratum in np.unique(strata[strata > 0]):
        members = np.flatnonzero(strata == stratum)
        times[members] = rng.multinomial(len(members), np.full(len(members), 1 / len(members)), 2 * N_DRAWS).T
    is_usable = ((counts.T @ times > 0) & (counts.T @ (times == 0) > 0)).all(axis=0)
    return times[:, np.flatnonzero(is_usable)[:N_DRAWS]][groups]


def weighted_aucs(y: NDArray, scores: NDArray, weights: NDArray) -> NDArray:
    """The AUC under each column of `weights`, averaged over the repeats in scores[repeat, sample]."""
    positives, negatives = weights[y == 1], weights[y == 0]
    below, total = np.zeros((len(negatives) + 1, weights.shape[1])), np.zeros(weights.shape[1])
    for repeat in scores:
        order = repeat[y == 0].argsort()
        np.cumsum(negatives[order], axis=0, out=below[1:])
        for side in ("left", "right"):
            total += np.einsum("ij,ij->j", positives, below[repeat[y == 0][order].searchsorted(repeat[y == 1], side)])
    return total / (2 * len(scores) * positives.sum(axis=0) * negatives.sum(axis=0))


def score_interval(auc: float, n_first: int, n_second: int) -> tuple[float, float]:
    """The AUCs from which `auc` is within 1.96 widened standard errors (Hanley and McNeil's, made symmetric).

    Unlike percentiles, this does not shrink to a point when every sample is ranked correctly.
    """
    true, others = np.linspace(0, 1, 10_001), (n_first + n_second) / 2 - 1
    variance = true * (1 - true) * (1 + others * ((1 - true) / (2 - true) + true / (1 + true))) / (n_first * n_second)
    plausible = true[np.abs(auc - true) <= 1.96 * WIDENING * np.sqrt(variance) + 5e-5]
    return float(plausible[0]), float(plausible[-1])


class Bootstrap:
    """Each draw picks the best method on the samples drawn, and scores it on those left out."""

    def __init__(self, y: NDArray, groups: NDArray, scores: list[NDArray], seed: int) -> None:
        self.n_groups = (class_counts(y, groups) > 0).sum(axis=0).tolist()
        drawn = draw_samples(y, groups, seed)
        both = np.hstack([drawn, drawn == 0])
        self.inside, self.outside = np.hsplit(np.array([weighted_aucs(y, method, both) for method in scores]), 2)

    def best_of(self, methods: list[int]) -> Estimate:
        inside, outside = self.inside[methods], self.outside[methods]
        # The choice among equals must not look at the samples left out; it is the first, as in the study.
        aucs = outside[inside.argmax(axis=0), np.arange(inside.shape[1])]
        bounds = [*map(float, np.quantile(aucs, [0.025, 0.975])), *score_interval(aucs.mean(), *self.n_groups)]
        return Estimate(float(aucs.mean()), min(bounds), max(bounds))
