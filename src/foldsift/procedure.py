"""Impute, select and fit on training samples. No function here that learns is given any other."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import has_fit_parameter

from foldsift.building import build, exclusively
from foldsift.committee import Committee, Predictions, columns_of
from foldsift.dataset import Dataset


@dataclass
class Selection:
    """`subsets` holds column positions, or is None for no selection."""

    subsets: list[NDArray] | None
    trace: dict[str, Any] = field(default_factory=dict)

    def to_record(self, features: list[str]) -> dict[str, Any]:
        def named(lists: list[Any]) -> list[list[str]]:
            return [[features[column] for column in columns] for columns in lists]

        if self.subsets is None:
            return {"subsets": None, "columns": None}
        record = {"subsets": named(self.subsets), "columns": [subset.tolist() for subset in self.subsets]}
        return record | self.trace | ({"ties": named(self.trace["ties"])} if "ties" in self.trace else {})

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(record["columns"] and [np.array(subset, int) for subset in record["columns"]])


def medians(X: NDArray) -> NDArray:
    """Each column's median, blanks aside; 0 for a column of blanks."""
    ordered, count = np.sort(X, axis=0), (~np.isnan(X)).sum(axis=0)
    middle = np.take_along_axis(ordered, np.stack([np.maximum(count - 1, 0) // 2, count // 2]), axis=0)
    return np.where(count > 0, middle.mean(axis=0), 0.0)


def imputed(X: NDArray, training: NDArray) -> NDArray:
    """X with its blanks set to the medians of `training`."""
    blank = np.isnan(X)
    incomplete = np.flatnonzero(blank.any(axis=0))
    if not len(incomplete):
        return X
    fill = np.zeros(X.shape[1])
    fill[incomplete] = medians(training[:, incomplete])
    return np.where(blank, fill, X)


@dataclass
class Training:
    """Some rows of a dataset. `seed` is shared by all methods, so they see the same inner folds."""

    data: Dataset
    rows: NDArray
    seed: int

    @classmethod
    def without(cls, data: Dataset, held_out: NDArray, seed: int) -> Self:
        return cls(data, np.setdiff1d(np.arange(len(data.y)), held_out), seed)

    @cached_property
    def X(self) -> NDArray:
        values = self.data.X[self.rows]
        return imputed(values, values)

    @property
    def y(self) -> NDArray:
        return self.data.y[self.rows]

    @property
    def groups(self) -> NDArray:
        return self.data.groups[self.rows]

    def runs(self, settings: dict[str, Any]) -> list[dict[str, Any]]:
        return build(settings, self.seed).runs(self.X, self.y, self.groups)

    def select(self, spec: dict[str, Any], runs: list[dict[str, Any]] | None = None) -> Selection:
        """`runs` spares a selector that combines SVM-RFE runs from making them again."""
        if spec["use"] == "all":
            return Selection(None)
        selector = build(spec, self.seed)
        if runs:
            return Selection(selector.combine(runs), selector.trace())
        with exclusively(selector):
            selector.fit(self.X, self.y, **{"groups": self.groups} if has_fit_parameter(selector, "groups") else {})
        if hasattr(selector, "subsets_"):
            return Selection(selector.subsets_, selector.trace())
        return Selection([selector.get_support(indices=True)])

    def fit(self, spec: dict[str, Any], selection: Selection) -> "Fitted":
        if selection.subsets is None:
            used = np.arange(len(self.data.features))
            values, subsets = self.data.X[self.rows], [used]
        else:
            used = np.unique(np.concatenate(selection.subsets))
            values = self.data.X[np.ix_(self.rows, used)]
            subsets = [used.searchsorted(subset) for subset in selection.subsets]
        learner = build(spec, self.seed)
        with exclusively(learner):
            return Fitted(used, values, Committee.fit(learner, subsets, imputed(values, values), self.y))


@dataclass
class Fitted:
    """A committee on the columns `used`, and the training values that fill their blanks."""

    used: NDArray
    training_values: NDArray
    committee: Committee

    def predict(self, X: NDArray) -> Predictions:
        return self.committee.predict(imputed(columns_of(X, self.used), self.training_values))
