"""Held-out scores gathered from the records, and the figures of each run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foldsift.metrics import auc
from foldsift.records import Store


@dataclass
class HeldOut:
    """One method on one dataset. Arrays are [repeat, sample], except `sizes`, which is [repeat, fold]."""

    y: NDArray
    fold: NDArray
    scores: NDArray
    calls: NDArray
    sizes: NDArray

    def by_repeat(self) -> list[dict[str, float]]:
        return [
            {
                "repeat": repeat + 1,
                "auc": auc(self.y, self.scores[repeat]),
                "auc_fold_mean": float(fold_aucs.mean()),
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
        return np.array([
            [auc(self.y[fold == f], scores[fold == f]) for f in range(self.sizes.shape[1])]
            for fold, scores in zip(self.fold, self.scores, strict=True)
        ])  # fmt: skip


def gather(store: Store, names: list[list[str]], by_probability: bool = False) -> HeldOut:
    """`names[repeat][fold]` are the evaluation records."""
    records = [[store.read(name) for name in repeat] for repeat in names]
    shape = len(names), sum(len(record["rows"]) for record in records[0])
    y, fold, scores, calls = (
        np.zeros(shape[1], int),
        np.zeros(shape, int),
        np.zeros(shape),
        np.zeros(shape, bool),
    )
    for repeat, in_repeat in enumerate(records):
        for number, record in enumerate(in_repeat):
            rows = record["rows"]
            y[rows] = [name == record["positive"] for name in record["class"]]
            fold[repeat, rows] = number
            scores[repeat, rows] = record["probability" if by_probability else "score"]
            calls[repeat, rows] = [name == record["positive"] for name in record["predicted"]]
    return HeldOut(y, fold, scores, calls, np.array([[record["features"] for record in repeat] for repeat in records]))
