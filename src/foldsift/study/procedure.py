"""The steps of one fold: split, prepare, search, select, evaluate. Each returns plain data, which a rule can store.

No function here that learns is given a held-out sample.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError
from foldsift.core.seeds import derive_seed
from foldsift.core.splits import stratified_splits
from foldsift.methods.building import build, exclusively, fitted_copy, taken_by
from foldsift.methods.covariates import Covariates
from foldsift.methods.preparation import Preparation, medians
from foldsift.methods.registry import NO_SELECTION, Spec
from foldsift.methods.selectors.ttest import t_sizes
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
    """A committee on the columns `used` and then any covariates, with what prepares them."""

    used: NDArray
    preparation: Preparation
    covariates: Covariates
    committee: Committee

    def predict(self, X: NDArray, covariates: NDArray | None = None) -> Predictions:
        values = self.preparation(X, self.used if len(self.used) < X.shape[1] else slice(None))
        return self.committee.predict(values if covariates is None else np.hstack([values, covariates]))


@dataclass
class Training:
    """Some rows of a dataset. `seed` is shared by all methods, so they see the same inner folds."""

    data: Dataset
    rows: NDArray
    seed: int
    with_covariates: bool = False

    @cached_property
    def preparation(self) -> Preparation:
        data = self.data
        if data.prepare == "auto":
            is_low = data.blanks_are_low or bool(data.transform.get("zero_is_missing"))
            return Preparation.learn(data.X[self.rows], is_low, data.log_offset)
        # A fold needs the median only of a feature that has a blank. The final model may meet one anywhere.
        fill, needed = np.zeros(data.X.shape[1]), np.isnan(data.X.min(axis=0)) | (len(self.rows) == len(data.X))
        fill[needed] = medians(data.X[np.ix_(self.rows, needed)])
        return Preparation.filling(fill, data.log_offset)

    @cached_property
    def X(self) -> NDArray:
        return self.preparation(self.data.X[self.rows])

    @property
    def y(self) -> NDArray:
        return self.data.y[self.rows]

    @property
    def groups(self) -> NDArray:
        return self.data.groups[self.rows]

    @cached_property
    def batches(self) -> NDArray | None:
        return None if (batches := self.data.batches) is None else batches[self.rows]

    @cached_property
    def covariates(self) -> Covariates:
        return Covariates.learn(self.data.covariates if self.with_covariates else {}, self.rows)

    @property
    def _nuisance(self) -> dict[str, NDArray | None]:
        """What a selector that can do so should set aside."""
        covariates = self.covariates(self.data.covariates, self.rows) if self.covariates.terms else None
        return {"batches": self.batches, "covariates": covariates}

    def search(self, spec: Spec) -> Record:
        searcher = build(spec, self.seed)
        return {"runs": searcher.runs(self.X, self.y, self.groups, **taken_by(type(searcher).runs, self._nuisance))}

    def select(self, spec: Spec, search: Record | None = None) -> Selection:
        """`search` spares a selector that shares one from making it again."""
        if spec["use"] == NO_SELECTION:
            return Selection(None)
        selector = build(spec, self.seed)
        if search:
            return Selection(selector.combine(search["runs"]), selector.trace())
        with exclusively(selector):
            selector = fitted_copy(selector, self.X, self.y, self.groups, **self._nuisance)
        if not hasattr(selector, "trace"):  # it gives no order, so the largest t comes first
            return Selection([self._by_t(subset) for subset in subsets_of(selector)])
        return Selection(subsets_of(selector), selector.trace())

    def _by_t(self, columns: NDArray) -> NDArray:
        return columns[np.argsort(-t_sizes(columns_of(self.X, columns), self.y), kind="stable")]

    def capped(self, selection: Selection, most: int) -> Selection:
        """The features in the most subsets, and of those the first."""
        subsets = selection.subsets
        if subsets is None and self.data.X.shape[1] > most:
            subsets = [self._by_t(np.arange(self.data.X.shape[1]))]
        if subsets is None or len(order := ranked(subsets)) <= most:
            return selection
        return Selection([subset[np.isin(subset, order[:most])] for subset in subsets], selection.trace)

    def fit(self, spec: Spec, selection: Selection) -> Fitted:
        if selection.subsets is None:
            used = np.arange(self.data.X.shape[1])
            values, subsets = self.X, [used]
        else:
            used = np.unique(np.concatenate(selection.subsets)).astype(int)
            needed = np.union1d(used, self.preparation.references)
            values = self.preparation.only(needed)(self.data.X[np.ix_(self.rows, needed)], needed.searchsorted(used))
            subsets = [used.searchsorted(subset) for subset in selection.subsets]
        if terms := len(self.covariates.terms):
            values = np.hstack([values, self.covariates(self.data.covariates, self.rows)])
            subsets = [np.r_[subset, len(used) + np.arange(terms)] for subset in subsets]
        learner = build(spec, self.seed)
        with exclusively(learner):
            committee = Committee.fit(learner, subsets, values, self.y, self.groups, batches=self.batches)
        return Fitted(used, self.preparation, self.covariates, committee)


def ranked(subsets: list[NDArray]) -> list[int]:
    """Their columns: first those in the most subsets, and among equals those that come early."""
    places = Counter[int]()
    for subset in subsets:
        places.update(
            {column: 1 - place / (len(subset) * len(subsets) + 1) for place, column in enumerate(subset.tolist())}
        )  # type: ignore[arg-type]
    return [column for column, _ in places.most_common()]


class Fold:
    """A dataset, as one split divides it."""

    def __init__(self, data: Dataset, split: Record, preparation: Preparation | None = None) -> None:
        self.data, self.held_out = data, np.array(split["rows"])
        self.training = Training(data, np.setdiff1d(np.arange(len(data.y)), self.held_out), split["inner_seed"])
        if preparation:
            self.training.preparation = preparation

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
            **({} if data.batches is None else {"batch": data.batches[rows].tolist()}),
            "predicted": [data.classes[int(call)] for call in is_positive],
        }
