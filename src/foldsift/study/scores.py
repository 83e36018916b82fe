"""Held-out scores gathered from the folds, and the figures of each run."""

from collections.abc import Mapping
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
    batches: NDArray | None = None

    def enter(self, place: int, record: Record, by_probability: bool = False) -> None:
        """The evaluation of the fold at this place in the order of all folds."""
        (repeat, number), rows = divmod(place, self.sizes.shape[1]), np.array(record["rows"])
        self.fold[repeat, rows], self.sizes[repeat, number] = number, record["features"]
        self.scores[repeat, rows] = record["probability" if by_probability else "score"]
        self.calls[repeat, rows] = [name == record["positive"] for name in record["predicted"]]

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


Evaluations = list[Record] | HeldOut  # of one method: in the order of the folds, or gathered already


def gather(evaluations: Evaluations, by_probability: bool = False) -> HeldOut:
    if isinstance(evaluations, HeldOut):
        return evaluations
    n_samples = 1 + max(max(record["rows"]) for record in evaluations)
    shape = sum(len(record["rows"]) for record in evaluations) // n_samples, n_samples
    y, batches = np.zeros((2, n_samples), int)
    sizes = np.zeros((shape[0], len(evaluations) // shape[0]), int)
    for record in evaluations[: sizes.shape[1]]:
        y[record["rows"]] = [name == record["positive"] for name in record["class"]]
        batches[record["rows"]] = record.get("batch", 0)
    fold, scores, calls = np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape, bool)
    method = HeldOut(y, fold, scores, calls, sizes, batches if batches.any() else None)
    for place, record in enumerate(evaluations):
        method.enter(place, record, by_probability)
    return method


@dataclass
class FoldRecords:
    """One dataset's `selections[selector][fold]` and `evaluations[selector][learner]`."""

    selections: dict[str, list[Record]]
    evaluations: Mapping[str, Mapping[str, Evaluations]]

    @cached_property
    def held_out(self) -> dict[tuple[str, str], HeldOut]:
        """By (selector, learner)."""
        by_selector = self.evaluations.items()
        return {(selector, name): gather(folds) for selector, found in by_selector for name, folds in found.items()}

    def chosen(self, selector: str, n_features: int) -> list[set[int]]:
        """The columns that each fold used."""
        return [set().union(*record["columns"] or [range(n_features)]) for record in self.selections[selector]]
