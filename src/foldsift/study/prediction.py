"""Scoring new samples with a frozen model."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.core.metrics import auc
from foldsift.readers import labels, names
from foldsift.readers.load import blaming, read_table, refuse_problems
from foldsift.readers.options import Options
from foldsift.readers.table import Table
from foldsift.study.model import Model, base_id


@dataclass
class Scored:
    """`auc` is None unless the data has labels of both of the model's classes."""

    samples: list[str]
    scores: NDArray
    classes: list[str]
    auc: float | None
    notes: list[str]


def predict(model: str | Path | Model, data: Any, **options: Any) -> Scored:
    """Score the samples in any supported file, or a DataFrame. The options are those of `read_dataset`."""
    frozen = model if isinstance(model, Model) else Model.load(model)
    stored = frozen.stored
    settings = Options.given({"label": stored["label"]} | stored["transform"] | options)
    table = read_table(data, settings, [*map(base_id, stored["features"]), *stored["landmarks"]])
    with blaming(data):
        refuse_problems(table)
        X = table.X[:, _columns(stored, table)]
        if "label" in options and labels.annotation(table, options["label"]) is None:
            raise labels.no_such_label(table, options["label"])
    scores, _, is_positive = frozen.predict(X)
    notes = [f"{np.isnan(X).sum():,} missing value(s) were set to the training medians."] * bool(np.isnan(X).any())

    found, known = None, labels.annotation(table, settings.label or table.label)
    if known and any(known):
        y = _codes(known, *stored["classes"])
        if {0, 1} <= set(y):
            found = auc(y, scores)
            notes.append(
                f"AUC {found:.3f} on {(y >= 0).sum()} labelled samples; a fair test only if none was in training."
            )
        else:
            notes.append(f"No AUC: the labels are {listing(dict.fromkeys(known))}, not {listing(stored['classes'])}.")
    return Scored(table.samples, scores, [stored["classes"][int(call)] for call in is_positive], found, notes)


def _codes(known: list[str], negative: str, positive: str) -> NDArray:
    """1, 0, or -1 for a sample of neither class."""
    rest = 0 if negative == f"not {positive}" else -1
    codes = {names.essence(negative): 0, names.essence(positive): 1}
    return np.array([codes.get(names.essence(value), rest) if value else -1 for value in known])


def _loosely(feature: str) -> str | float:
    """Letter case is set aside, and so is the spelling of an m/z value."""
    try:
        return float(feature) if "." in feature else feature.casefold()
    except ValueError:
        return feature.casefold()


def _columns(stored: dict[str, Any], table: Table) -> list[int]:
    """Where each of the model's features is, by ID."""
    features = _renumbered(stored, table)
    exact, loose = {name: column for column, name in enumerate(features)}, defaultdict(list)
    for column, name in enumerate(features):
        loose[_loosely(name)].append(column)
    matches = {name: [exact[name]] if name in exact else loose[_loosely(name)] for name in stored["features"]}
    if absent := [name for name, columns in matches.items() if len(columns) != 1]:
        raise InputError(
            f"it lacks {len(absent)} of the model's features: {listing(absent)}. Add them, under these IDs."
        )
    return [columns[0] for columns in matches.values()]


def _renumbered(stored: dict[str, Any], table: Table) -> list[str]:
    """A repeated ID is known only by its place, so the features must be in the training order or its reverse."""
    copies = Counter(table.ids_in_file)
    doubtful = [name for name in map(base_id, stored["features"]) if copies[name] > 1]
    partial = [
        name
        for name in stored["repeated"]
        if name in stored["features"] and copies[name] == 1 and f"{name}#2" not in copies
    ]
    if not doubtful and not partial:
        return table.features
    place = {name: column for column, name in enumerate(table.features)}
    steps = np.sign(np.diff([place[name] for name in stored["landmarks"] if name in place]))
    if partial or any(copies[name] != stored["repeated"].get(name) for name in doubtful) or len(set(steps)) != 1:
        raise InputError(
            f"it is unclear which copy of the repeated ID {listing(dict.fromkeys(doubtful + partial))} the model uses. "
            "Keep the features in their training order, or name the copies ID, ID#2 and so on as in signature.tsv."
        )
    return table.features if steps[0] > 0 else names.told_apart(table.ids_in_file[::-1])[::-1]
