"""The steps of one fold: split, search, select, evaluate. Each returns plain data, which a rule can store.

No function here that learns is given a held-out sample.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError
from foldsift.core.seeds import derive_seed
from foldsift.core.splits import stratified_splits
from foldsift.methods.building import build, exclusively, fitted_copy
from foldsift.methods.preparation import imputed
from foldsift.methods.registry import NO_SELECTION, Spec
from foldsift.methods.voting import Committee, Predictions, columns_of, subsets_of

Record = dict[str, Any]


def split(data: Dataset, seed: int, repeat: int, number: int, n_folds: int) -> Record:
    """Follows from the seed, the repeat and the fold, and never from a name."""
    rows = stratified_splits(data.y, data.groups, n_folds, derive_seed(seed, repeat))[number - 1][1].tolist()
    held_out = [data.samples[row] for row in rows]
    return {"held_out": held_out, "rows": rows, "inner_seed": derive_seed(seed, repeat, number)}


def require_splittable(data: Dataset, seed: int, repeats: int, n_folds: int) -> None:
    unit = "group" if len(np.unique(data.groups)) < len(data.y) else "sample"
    count, label = min((len(np.unique(data.groups[data.y == code])), name) for code, name in enumerate(data.classes))
    found = f"class {label!r} has {count} {unit}{'s' * (count != 1)}"
    if count < 3:
        raise InputError(
            f"{found}, but nested cross-validation needs at least 3. "
            "Add samples, or check that `label` names the right column."
        )
    if count < n_folds:
        raise InputError(
            f"{found}, but outer.folds is {n_folds}, so a held-out fold would have no {label!r} sample and no AUC. "
            f"Set outer.folds to {count} or fewer (--folds {count}), or check that `label` names the right column."
        )
    for repeat in range(1, repeats + 1):
        for rows, _ in stratified_splits(data.y, data.groups, n_folds, derive_seed(seed, repeat)):
            for code, label in enumerate(data.classes):
                if len(np.unique(data.groups[rows][data.y[rows] == code])) < 2:
                    raise InputError(
                        f"one training set would hold a single {unit} of class {label!r}, which cannot be split "
                        "again for selection. Raise outer.folds, or add samples."
                    )


@dataclass
class Selection:
    """`subsets` holds column positions, or is None for no selection."""

    subsets: list[NDArray] | None
    trace: Record = field(default_factory=dict)

    def to_record(self, features: list[str]) -> Record:
        def named(lists: list[Any]) -> list[list[str]]:
            return [[features[column] for column in columns] for columns in lists]

        if self.subsets is None:
            return {"subsets": None, "columns": None}
        record = {"subsets": named(self.subsets), "columns": [subset.tolist() for subset in self.subsets]}
        return record | self.trace | ({"ties": named(self.trace["ties"])} if "ties" in self.trace else {})

    @classmethod
    def from_record(cls, record: Record) -> Self:
        return cls(record["columns"] and [np.array(subset, int) for subset in record["columns"]])


@dataclass
class Fitted:
    """A committee on the columns `used`, and the training values that fill their blanks."""

    used: NDArray
    training_values: NDArray
    committee: Committee

    def predict(self, X: NDArray) -> Predictions:
        return self.committee.predict(imputed(columns_of(X, self.used), self.training_values))


@dataclass
class Training:
    """Some rows of a dataset. `seed` is shared by all methods, so they see the same inner folds."""

    data: Dataset
    rows: NDArray
    seed: int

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

    def search(self, spec: Spec) -> Record:
        return {"runs": build(spec, self.seed).runs(self.X, self.y, self.groups)}

    def select(self, spec: Spec, search: Record | None = None) -> Selection:
        """`search` spares a selector that shares one from making it again."""
        if spec["use"] == NO_SELECTION:
            return Selection(None)
        selector = build(spec, self.seed)
        if search:
            return Selection(selector.combine(search["runs"]), selector.trace())
        with exclusively(selector):
            selector = fitted_copy(selector, self.X, self.y, self.groups)
        return Selection(subsets_of(selector), selector.trace() if hasattr(selector, "trace") else {})

    def fit(self, spec: Spec, selection: Selection) -> Fitted:
        if selection.subsets is None:
            used = np.arange(len(self.data.features))
            values, subsets = self.data.X[self.rows], [used]
        else:
            used = np.unique(np.concatenate(selection.subsets))
            values = self.data.X[np.ix_(self.rows, used)]
            subsets = [used.searchsorted(subset) for subset in selection.subsets]
        learner = build(spec, self.seed)
        with exclusively(learner):
            return Fitted(used, values, Committee.fit(learner, subsets, imputed(values, values), self.y, self.groups))


class Fold:
    """A dataset, as one split divides it."""

    def __init__(self, data: Dataset, split: Record) -> None:
        self.data, self.held_out = data, np.array(split["rows"])
        self.training = Training(data, np.setdiff1d(np.arange(len(data.y)), self.held_out), split["inner_seed"])

    def search(self, spec: Spec) -> Record:
        return self.training.search(spec)

    def select(self, spec: Spec, search: Record | None = None) -> Record:
        return self.training.select(spec, search).to_record(self.data.features)

    def evaluate(self, spec: Spec, selection: Record | None = None) -> Record:
        """Without a selection, as for difficulty, all features are used."""
        data, rows = self.data, self.held_out
        fitted = self.training.fit(spec, Selection.from_record(selection) if selection else Selection(None))
        scores, probabilities, is_positive = fitted.predict(data.X[rows])
        return {
            "features": len(fitted.used),
            "positive": data.positive,
            "sample": [data.samples[row] for row in rows],
            "rows": rows.tolist(),
            "class": [data.classes[code] for code in data.y[rows]],
            "score": scores.tolist(),
            "probability": None if probabilities is None else probabilities.tolist(),
            "predicted": [data.classes[int(call)] for call in is_positive],
        }
