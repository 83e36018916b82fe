"""The frozen model on another cohort, which influences nothing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError, listing
from foldsift.core.scaling import standardised
from foldsift.readers import labels, matching
from foldsift.readers.load import blaming, read_table, refuse_problems
from foldsift.readers.options import Options, Request
from foldsift.readers.sheet import read_sheet
from foldsift.readers.sources import resolve
from foldsift.readers.table import Table
from foldsift.study.model import Model, base_id
from foldsift.study.prediction import class_codes, score_table
from foldsift.study.procedure import Record

MOST_COMPARED = 2000


def read_cohort(data: Dataset, source: dict[str, Any], sheet: Any = None) -> Table:
    """`source` is like a dataset's entry in the config. `sheet` is the training cohort's, which may list both."""
    given = resolve({key: value for key, value in source.items() if key != "recentre"})
    path, wanted = given.pop("path"), [*map(base_id, data.features)]
    settings: dict[str, Any] = {"label": data.label, "covariates": list(data.covariates)} | data.transform | given
    table = read_table(path, Options.given(settings), wanted)
    if sheet is not None and "samples" not in given and not str(sheet).lower().endswith(".cls"):
        listed = Request(Options(), read_sheet(sheet, data.label or "class"))
        lacks = [
            name
            for name in (settings["label"] or table.label, *data.covariates)
            if labels.annotation(table, name) is None
        ]
        if lacks and 2 * len(matching.best_hits(table.samples, listed)[1]) > len(table.samples):
            table = read_table(path, Options.given(settings | {"samples": sheet}), wanted)
    with blaming(path):
        refuse_problems(table)
        table.label = settings["label"] or table.label
        if (known := labels.annotation(table, table.label)) is None:
            raise labels.no_such_label(table, table.label)
        if not {0, 1} <= set(class_codes(known, *data.classes)):
            raise InputError(
                f"its classes are {listing(dict.fromkeys(known))}, but validation needs {listing(data.classes)}."
            )
        if lacking := [name for name in data.covariates if labels.annotation(table, name) is None]:
            raise InputError(f"it lacks the covariates {listing(lacking)}. Give its sample sheet under `validation`.")
        _require_new_samples(data, table)
    return table


def _require_new_samples(data: Dataset, table: Table) -> None:
    """A training sample is known by its values under any name, and after a new normalisation by its name too."""
    place = {name: column for column, name in enumerate(table.features)}
    if not (shared := [(column, place[name]) for column, name in enumerate(data.features) if name in place]):
        raise InputError(
            f"it has none of the training features, such as {listing(data.features, 3)}. Use the same IDs."
        )
    old, new = (
        X[:, columns]
        for X, columns in zip(
            (data.X, table.X), np.array(shared[:: max(len(shared) // MOST_COMPARED, 1)]).T, strict=True
        )
    )
    twin_of = {np.nan_to_num(row).round(6).tobytes(): name for row, name in zip(old, data.samples, strict=True)}
    twins = {
        name: twin_of[key]
        for row, name in zip(new, table.samples, strict=True)
        if (key := np.nan_to_num(row).round(6).tobytes()) in twin_of and np.nansum(np.abs(row))
    }
    twins = twins if len(shared) >= 3 else {name: other for name, other in twins.items() if name == other}
    if len(shared) >= 50:
        alike = _likeness(new, old)
        for row, (name, nearest) in enumerate(zip(table.samples, alike.argmax(axis=1), strict=True)):
            if alike[row, nearest] > (0.6 if name == data.samples[nearest] and not name.startswith("#") else 0.98):
                twins[name] = data.samples[nearest]
    if twins:
        named = listing(f"{name} = {twin}" for name, twin in twins.items())
        raise InputError(
            f"{len(twins)} of its samples are in the training data too: {named}. "
            "Leave them out of one cohort with `exclude`."
        )


def _likeness(new: NDArray, old: NDArray) -> NDArray:
    """correlations[new sample, old sample]: the higher of those on the new cohort's own scale and on the old's."""
    new, old = (logs - logs.mean(axis=1, keepdims=True) for logs in map(np.arcsinh, map(np.nan_to_num, (new, old))))
    Z, mean, sd = standardised(old)
    profiles = standardised(Z.T)[0] / Z.shape[1]
    return np.max(
        [standardised(other.T)[0].T @ profiles for other in (standardised(new)[0], (new - mean) / sd)], axis=0
    )


def validate(model: Model, table: Table, recentre: bool) -> Record:
    """A cohort on another scale is scored all the same, since that is how the frozen model would fare."""
    scored = score_table(model, table, table.label, recentre, may_differ=True)
    if scored.performance is None:
        raise InputError("too few of the validation samples have the panel's features to compare the classes.")
    kept = ~np.isnan(scored.probabilities) & (scored.truth >= 0)
    samples = {"probability": scored.probabilities[kept].tolist(), "is_positive": scored.truth[kept].tolist()}
    return {"figures": scored.performance, "notes": scored.caveats, "samples": samples}
