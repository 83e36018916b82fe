"""Held-out scores gathered from the folds, and the figures of each run."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foldsift.core.metrics import auc, mean_auc, weighted_aucs
from foldsift.study.procedure import Record


@dataclass
class HeldOut:
    """One method on one dataset. Arrays are [repeat, sample], except `sizes`, which is [repeat, fold]."""

    y: NDArray
    fold: NDArray
    scores: NDArray
    calls: NDArray
    sizes: NDArray
    batches: NDArray | None

    @cached_property
    def auc(self) -> float:
        return mean_auc(self.y, self.scores, self.batches)

    def by_repeat(self) -> list[dict[str, float]]:
        return [
            {
                "repeat": repeat + 1,
                "auc": auc(self.y, self.scores[repeat], self.batches),
                "auc_fold_mean": float(np.ma.filled(np.ma.masked_invalid(fold_aucs).mean(), np.nan)),
                "accuracy": float((calls == self.y).mean()),
                "sensitivity": float(calls[self.y == 1].mean()),
                "specificity": float((~calls[self.y == 0]).mean()),
                "features": float(self.sizes[repeat].mean()),
            }
            for repeat, (calls, fold_aucs) in enumerate(zip(self.calls, self.fold_aucs(), strict=True))
        ]

    def fold_accuracies(self) -> NDArray:
        return np.array(
            [
                np.bincount(fold, calls == self.y) / np.bincount(fold)
                for fold, calls in zip(self.fold, self.calls, strict=True)
            ]
        )

    def fold_aucs(self) -> NDArray:
        """NaN for a fold in which no batch has both classes."""
        numbers = np.arange(self.sizes.shape[1])
        by_repeat = zip(self.fold, self.scores, strict=True)
        return np.array(
            [
                weighted_aucs(self.y, scores[None], 1.0 * (fold[:, None] == numbers), self.batches)
                for fold, scores in by_repeat
            ]
        )


def gather(evaluations: list[Record], by_probability: bool = False) -> HeldOut:
    """From one method's evaluations, in the order of the folds."""
    n_samples = 1 + max(max(record["rows"]) for record in evaluations)
    shape = sum(len(record["rows"]) for record in evaluations) // n_samples, n_samples
    y, fold, scores, calls = np.zeros(n_samples, int), np.zeros(shape, int), np.zeros(shape), np.zeros(shape, bool)
    batches = np.zeros(n_samples, int)
    for place, record in enumerate(evaluations):
        (repeat, number), rows = divmod(place, len(evaluations) // shape[0]), record["rows"]
        y[rows] = [name == record["positive"] for name in record["class"]]
        fold[repeat, rows], batches[rows] = number, record.get("batch", 0)
        scores[repeat, rows] = record["probability" if by_probability else "score"]
        calls[repeat, rows] = [name == record["positive"] for name in record["predicted"]]
    sizes = np.reshape([record["features"] for record in evaluations], (shape[0], -1))
    return HeldOut(y, fold, scores, calls, sizes, batches if batches.any() else None)


@dataclass
class FoldRecords:
    """One dataset's `selections[selector][fold]` and `evaluations[selector][learner][fold]`."""

    selections: dict[str, list[Record]]
    evaluations: dict[str, dict[str, list[Record]]]

    @cached_property
    def held_out(self) -> dict[tuple[str, str], HeldOut]:
        """By (selector, learner)."""
        by_selector = self.evaluations.items()
        return {(selector, name): gather(folds) for selector, found in by_selector for name, folds in found.items()}

    def chosen(self, selector: str, n_features: int) -> list[set[int]]:
        """The columns that each fold used."""
        return [set().union(*record["columns"] or [range(n_features)]) for record in self.selections[selector]]
