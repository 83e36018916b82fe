"""Scoring new samples with a frozen model."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.core.metrics import auc
from foldsift.readers import labels, names
from foldsift.readers.load import all_notes, blaming, read_table, refuse_problems
from foldsift.readers.options import Options
from foldsift.readers.table import Table
from foldsift.study import new_samples
from foldsift.study.model import Model, base_id
from foldsift.study.stats.bootstrap import Estimate, score_interval
from foldsift.study.stats.calibration import calibration_line


@dataclass
class Scored:
    """A sample that gets no score has NaN and no class. `truth` is 1, 0, or -1 where the class is not known.

    `performance` is None unless the data have labels of both classes. `caveats` are the notes that bear on it.
    """

    samples: list[str]
    scores: NDArray
    classes: list[str]
    probabilities: NDArray
    truth: NDArray
    performance: dict[str, Any] | None
    caveats: list[str]
    notes: list[str]

    @property
    def auc(self) -> float | None:
        return self.performance["auc"] if self.performance else None


def predict(model: str | Path | Model, data: Any, *, recentre: bool = False, **options: Any) -> Scored:
    """Score the samples in any supported file, or a DataFrame. The options are those of `read_dataset`.

    `recentre` aligns a whole cohort from another platform to the training values, without its labels.
    """
    frozen = model if isinstance(model, Model) else Model.load(model)
    stored, covariates = frozen.stored, [term.name for term in frozen.covariates.terms]
    settings = Options.given({"label": stored["label"], "covariates": covariates} | stored["transform"] | options)
    table = read_table(data, settings, [*map(base_id, frozen.needed), *stored["landmarks"]])
    with blaming(data):
        refuse_problems(table)
        if "label" in options and labels.annotation(table, options["label"]) is None:
            raise labels.no_such_label(table, options["label"])
        return score_table(frozen, table, settings.label or table.label, recentre)


def score_table(model: Model, table: Table, label: str, recentre: bool, may_differ: bool = False) -> Scored:
    stored, X, caveats = model.stored, table.X[:, _columns(model, table)], []
    new_samples.require_references(model, X)
    if recentre:
        caveats.append("The cohort was recentred, which assumes that its mix of classes is like the training cohort's.")
    elif difference := new_samples.other_scale(model, X):
        advice = (
            "Convert it or, for a whole cohort from another platform, "
            "use --recentre (under `validation`, recentre: true)."
        )
        if not may_differ:
            raise InputError(f"it is on another scale than the training data: {difference}. {advice}")
        caveats.append(f"The cohort is on another scale than the training data: {difference}. {advice}")
    is_comparable, covariates = not caveats, _covariates(model, table)
    is_empty = np.isnan(table.X).all(axis=1) & (table.X.shape[1] > X.shape[1])
    reasons = new_samples.unfamiliar_covariates(model, covariates) | {
        "lack most of the panel": new_samples.lacks_the_panel(model, X) | is_empty,
        "have no usable reference": new_samples.lacks_a_scale(model, X, is_comparable),
    }
    values = new_samples.recentred(model, X) if recentre else new_samples.on_training_scale(model, X)
    values = model.preparation.completed(values, slice(values.shape[1]))
    scores, _, calls = model.committee.predict(np.hstack([values, model.covariates(covariates, np.arange(len(X)))]))

    is_unscored = np.logical_or.reduce([*reasons.values()])
    scores = np.where(is_unscored, np.nan, scores)
    probabilities = model.calibration(scores) if model.calibration else np.full(len(X), np.nan)
    calls = probabilities > stored["cutoff"] if model.calibration else calls
    caveats += _naming(table, {f"{reason}, and got no score": chosen for reason, chosen in reasons.items()})
    blanks = {
        f"lack {name!r}, which was filled as in training": np.equal(cells, "") for name, cells in covariates.items()
    }
    caveats += _naming(table, blanks)
    is_blank = np.isnan(X[:, : len(stored["features"])]) & ~is_unscored[:, None]
    filled = f"have {is_blank.sum():,} missing value(s), which were filled as in training"
    notes = [*all_notes(table), *caveats, *_naming(table, {filled: is_blank.any(axis=1)})]

    known = labels.annotation(table, label) or [""] * len(X)
    truth = class_codes(known, *stored["classes"])
    judged, found = (truth >= 0) & ~is_unscored, None
    if len(set(truth[judged])) == 2:
        found = _performance(truth[judged], scores[judged], probabilities[judged], calls[judged])
        notes.append(f"{in_words(found)} That is a fair test only if none of these samples was in training.")
    elif any(known):
        notes.append(f"No AUC: the labels are {listing(dict.fromkeys(known))}, not {listing(stored['classes'])}.")
    classes = [
        "" if unscored else stored["classes"][int(call)] for call, unscored in zip(calls, is_unscored, strict=True)
    ]
    return Scored(table.samples, scores, classes, probabilities, truth, found, caveats, notes)


def _naming(table: Table, samples_that: dict[str, NDArray]) -> list[str]:
    return [
        f"{chosen.sum()} sample(s) {words}: {listing(compress(table.samples, chosen), 10)}."
        for words, chosen in samples_that.items()
        if chosen.any()
    ]


def _covariates(model: Model, table: Table) -> dict[str, list[str]]:
    columns = {term.name: labels.annotation(table, term.name) for term in model.covariates.terms}
    if lacking := [name for name, cells in columns.items() if cells is None]:
        raise InputError(
            f"it lacks the model's covariates {listing(lacking)}. Give them in a sample sheet with --samples."
        )
    return {name: cells or [] for name, cells in columns.items()}


def _performance(y: NDArray, scores: NDArray, probabilities: NDArray, calls: NDArray) -> dict[str, Any]:
    found, is_calibrated = auc(y, scores), not np.isnan(probabilities).any()
    line = calibration_line(y, probabilities) if is_calibrated else (None, None)
    return {
        "samples": len(y),
        **Estimate(found, *score_interval(found, *np.bincount(y))).columns(),
        "sensitivity": float(calls[y == 1].mean()),
        "specificity": float(1 - calls[y == 0].mean()),
        "brier": float(np.square(probabilities - y).mean()) if is_calibrated else None,
        "calibration_slope": line[0],
        "calibration_intercept": line[1],
    }


def in_words(found: dict[str, Any]) -> str:
    text = (
        "AUC {auc:.3f} (95% interval {auc_low:.3f} to {auc_high:.3f}) on {samples} labelled samples. "
        "At the cut-off, sensitivity {sensitivity:.2f} and specificity {specificity:.2f}."
    )
    calibration = " Brier score {brier:.3f}, calibration slope {calibration_slope:.2f}." * (found["brier"] is not None)
    return (text + calibration).format(**found)


def class_codes(known: list[str], negative: str, positive: str) -> NDArray:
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


def _columns(model: Model, table: Table) -> list[int]:
    """Where each of the model's features is, by ID."""
    stored = model.stored | {"features": model.needed}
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
