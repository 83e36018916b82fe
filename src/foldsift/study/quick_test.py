"""A permutation test of the panel procedure that is quick enough for every run.

Its folds are drawn without the labels, so that the real labels are just one more shuffle, and the test is exact.
Preparation does not see the labels either, so all shuffles share it.
"""

import numpy as np
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.metrics import auc
from foldsift.core.seeds import derive_seed
from foldsift.methods.discriminant import Candidates, nuisance_basis, residual
from foldsift.study.procedure import Training
from foldsift.study.stats.permutation import p_value, shuffles

ROUNDS, ENOUGH = (19, 80), 5  # shuffles; it stops once so many have done as well that p must exceed 0.05
N_FOLDS, SIZES, MOST_CANDIDATES = 5, (1, 3, 10, 30), 300


def quick_p_value(data: Dataset, seed: int) -> tuple[float, int]:
    """With the number of shuffles."""
    fold = (
        np.random.default_rng(derive_seed(seed, "quick test")).permutation(data.groups.max() + 1)[data.groups] % N_FOLDS
    )
    found: list[float] = []
    for count in ROUNDS:
        seeds = [derive_seed(seed, "quick test", i) for i in range(len(found), len(found) + count + (not found))]
        labels = shuffles(data.y, data.groups, seeds, data.batches)
        if not found:
            labels[0] = data.y
        found += _best_aucs(data, fold, labels)
        if sum(other >= found[0] for other in found[1:]) >= ENOUGH:
            break
    return p_value(found[0], found[1:]), len(found) - 1


def _best_aucs(data: Dataset, fold: NDArray, labels: NDArray) -> list[float]:
    """For each row of labels, the held-out AUC of the best size."""
    scores = np.zeros((len(labels), len(SIZES), len(fold)))
    for number in np.unique(fold):
        training, held_out = Training(data, np.flatnonzero(fold != number), 0), fold == number
        basis = nuisance_basis(len(training.rows), training.batches)
        everything, sd = Candidates.of(training.X, basis)
        new = (training.preparation(data.X[held_out]) - training.X.mean(axis=0)) / sd
        targets = residual(labels[:, training.rows].T, basis).T
        by_feature = np.ascontiguousarray(everything.Z.T)
        for i, (y, strength) in enumerate(zip(targets, np.abs(targets @ everything.Z) * everything.trust, strict=True)):
            top = np.sort(np.argpartition(-strength, min(MOST_CANDIDATES, len(strength)) - 1)[:MOST_CANDIDATES])
            order, weights = Candidates(by_feature[top].T, everything.trust[top]).search(y, SIZES[-1])
            if order:
                weights = weights[np.minimum(SIZES, len(order)) - 1]
                spread = (weights @ by_feature[top[order]]).std(axis=1, keepdims=True)
                scores[i][:, held_out] = weights @ new[:, top[order]].T / np.maximum(spread, 1e-12)
    return [max(auc(y, sized, data.batches) for sized in found) for y, found in zip(labels, scores, strict=True)]
