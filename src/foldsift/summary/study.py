"""The grid of a finished study, and the way to its records."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd

from foldsift import records
from foldsift.records import Store
from foldsift.summary.scores import HeldOut, gather


@dataclass
class Study:
    """`folds[repeat]` lists fold names. `selecting` leaves out `all`. `raters` rate difficulty."""

    store: Store
    datasets: list[str]
    selectors: list[str]
    selecting: list[str]
    wrappers: list[str]
    learners: list[str]
    raters: list[str]
    plain_svm: tuple[str, str] | None
    folds: list[list[str]]
    permutations: int = 0

    def description(self, dataset: str) -> dict[str, Any]:
        return self.store.read(records.DESCRIPTION.format(dataset=dataset))

    def headline(self, dataset: str) -> dict[str, Any]:
        return self.store.read(records.HEADLINE.format(dataset=dataset))

    def signature(self, dataset: str) -> dict[str, Any]:
        return self.store.read(records.SIGNATURE.format(dataset=dataset))

    def null(self, dataset: str) -> list[float]:
        """The best method's AUC on each shuffle of the labels."""
        names = (records.PERMUTATION.format(dataset=dataset, number=i + 1) for i in range(self.permutations))
        return [self.store.read(name)["best_auc"] for name in names]

    def selections(self, dataset: str, selector: str) -> list[dict[str, Any]]:
        names = self._names(records.SELECTION, dataset=dataset, selector=selector)
        return [self.store.read(name) for repeat in names for name in repeat]

    def chosen(self, dataset: str, selector: str) -> list[set[int]]:
        """The columns that each fold used."""
        everything = [range(self.description(dataset)["features"])]
        return [set().union(*record["columns"] or everything) for record in self.selections(dataset, selector)]

    @cached_property
    def held_out(self) -> dict[tuple[str, str, str], HeldOut]:
        """By (dataset, selector, learner)."""
        return {
            (d, s, learner): gather(self.store, self._names(records.EVALUATION, dataset=d, selector=s, learner=learner))
            for d, s, learner in product(self.datasets, self.selectors, self.learners)
        }

    @cached_property
    def runs(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"dataset": dataset, "selector": selector, "learner": learner, **figures}
            for (dataset, selector, learner), held_out in self.held_out.items()
            for figures in held_out.by_repeat()
        )

    @cached_property
    def difficulty(self) -> pd.DataFrame:
        return pd.DataFrame(self._ratings(), columns=["dataset", "learner", "repeat", "auc"])

    def _ratings(self) -> Iterator[tuple[str, str, float, float]]:
        for dataset, learner in product(self.datasets, self.raters):
            names = self._names(records.DIFFICULTY, dataset=dataset, learner=learner)
            for figures in gather(self.store, names, by_probability=True).by_repeat():
                yield dataset, learner, figures["repeat"], figures["auc"]

    def _names(self, pattern: str, **parts: str) -> list[list[str]]:
        return [[pattern.format(fold=fold, **parts) for fold in repeat] for repeat in self.folds]
