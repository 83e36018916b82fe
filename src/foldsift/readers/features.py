"""Which of a table's variables are measurements. Content and place decide first, and the name last."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import polars as pl
from numpy.typing import NDArray

from foldsift.readers import names, vocabulary
from foldsift.readers.options import Request
from foldsift.readers.text.grid import mostly_text

TEXT, ROLE, EMPTY, COUNTER = "text", "named in the settings", "empty", "a count of unassigned reads, or a sum"
SERIAL, CLINICAL, CUT_OFF = "a serial number or an ID", "clinical or design, by its name", "cut off from the features"
UNLIKE, CLASS_COPY = "unlike the features beside it", "a copy of the class"
LONGEST_CUT_BY_TEXT, LONGEST_CUT_BY_NUMBERS = 30, 5


def not_features(X: NDArray, titles: list[str], request: Request, declared: Collection[int] = ()) -> dict[int, str]:
    """The reason for each column of `X` that is not one. `declared` are those that the format says hold codes."""
    folded = pl.Series(titles, dtype=pl.String).str.to_lowercase()

    def among(wanted: Collection[str]) -> list[int]:
        return folded.is_in([name.lower() for name in wanted]).arg_true().to_list()

    # Fractions among words are measurements beside a word for "missing", which the user is then asked to name.
    reasons = {j: TEXT for j in np.flatnonzero(mostly_text(X)).tolist() if (X[:, j] > np.floor(X[:, j])).mean() < 0.1}
    reasons |= {j: EMPTY for j in among([""]) if np.isnan(X[:, j]).all()} | dict.fromkeys(among(request.roles), ROLE)
    if not request.feature_ids:  # a model says itself what it needs
        reasons = _by_name(X, titles, folded) | dict.fromkeys(_serial_numbers(X), SERIAL) | reasons
        reasons |= _by_place(X, titles, reasons, declared)
    for j in among([*request.options.include, *request.feature_ids]):
        reasons.pop(j, None)
    return reasons


def _serial_numbers(X: NDArray) -> list[int]:
    """Whole numbers that run without a gap in any order or, where that cannot be chance, only ever rise or fall."""
    n = len(X)
    with np.errstate(invalid="ignore"):
        steps = np.sign(np.diff(X[:8], axis=0))
        is_steady = (n >= 15) & (np.abs(steps.sum(axis=0)) == len(steps))
        spans = np.ptp(X[:8], axis=0)
        maybe = np.flatnonzero(
            (n > 5) & (X[0] % 1 == 0) & (X[-1] % 1 == 0) & (is_steady | ((spans < n) & steps.all(axis=0)))
        )
        part = X[:, maybe]
        rises = np.abs(np.sign(np.diff(part, axis=0)).sum(axis=0)) == n - 1
        is_run = (np.diff(np.sort(part, axis=0), axis=0) == 1).all(axis=0) & (rises | (n >= 10))
        return maybe[(part % 1 == 0).all(axis=0) & (is_run | (rises & (n >= 15)))].tolist()


def _by_name(X: NDArray, titles: list[str], folded: pl.Series) -> dict[int, str]:
    reasons = dict.fromkeys(folded.str.contains(f"(?i)^({vocabulary.COUNTER.pattern})$").arg_true().to_list(), COUNTER)
    for j in folded.str.contains(vocabulary.ANY_WORD).arg_true():
        title = titles[j]
        if title.lower() in vocabulary.ALSO_GENES:
            others = np.delete(X[:, max(j - 100, 0) : j + 100], min(j, 100), axis=1)
            reasons |= {j: CLINICAL} if _is_unlike(X[:, j], others) else {}
        elif vocabulary.is_clinical(title, wholly=True):
            reasons[j] = CLINICAL
        elif (
            vocabulary.is_person(title)
            or vocabulary.SAMPLE_ID.fullmatch(title)
            or vocabulary.ROW_NUMBER.fullmatch(title)
        ):
            reasons |= {j: SERIAL} if not (X[:, j] > np.floor(X[:, j])).any() else {}
    return reasons


def _by_place(X: NDArray, titles: list[str], reasons: dict[int, str], declared: Collection[int]) -> dict[int, str]:
    """Short runs that other columns cut off, and then the odd ones at either end of what is left."""
    cuts = sorted(j for j, reason in reasons.items() if reason != COUNTER)
    runs = [range(start + 1, end) for start, end in zip([-1, *cuts], [*cuts, len(titles)], strict=True)]
    if not (main := max(runs, key=len)):
        return {}
    sample = [j for j in main[:: max(len(main) // 300, 1)] if j not in reasons]
    usual = {
        shape
        for shape, count in Counter(names.shape(titles[j]) for j in sample).items()
        if count > len(sample) / 4 and "0" in shape
    }

    found: dict[int, str] = {}
    for run in runs:
        towards_main = range(run.stop, main.start) if run.stop < main.start else range(main.stop, run.start)
        is_by_text = any(reasons.get(j) in (TEXT, ROLE, EMPTY) for j in towards_main[:200])
        if len(run) <= min(len(main) / 4, LONGEST_CUT_BY_TEXT if is_by_text else LONGEST_CUT_BY_NUMBERS):
            found |= {j: CUT_OFF for j in run if j not in reasons and names.shape(titles[j]) not in usual}

    left = [j for j in range(len(titles)) if j not in reasons and j not in found]
    for end in (left[:LONGEST_CUT_BY_TEXT], left[: -LONGEST_CUT_BY_TEXT - 1 : -1]):
        for j in end:
            if names.shape(titles[j]) in usual or j in declared:
                break
            if vocabulary.is_clinical(titles[j], wholly=False):
                found[j] = CLINICAL
            elif _is_unlike(X[:, j], X[:, [other for other in sample if other != j]]):
                found[j] = UNLIKE
            else:
                break
    return found


def _is_unlike(values: NDArray, others: NDArray) -> bool:
    """Whole numbers among fractions, a few levels among many, or far more spread out than logs that are all alike."""
    values, others = values[np.isfinite(values)], np.where(np.isinf(others), np.nan, others)
    spreads = np.nan_to_num(np.fmax.reduce(others, axis=0) - np.fmin.reduce(others, axis=0))
    if len(values) < 6 or not np.ptp(values) or (spreads > 0).sum() < 5:
        return False
    others, n_levels = others[:, spreads > 0], len(np.unique(values))
    is_fractional = (others % 1 > 0).any(axis=0)
    if not (values % 1).any() and is_fractional.mean() >= 0.75 and np.abs(values).max() < 1e4:
        return bool(is_fractional.mean() >= 0.95 or n_levels <= 5)
    if n_levels <= min(7, len(values) / 3) and np.mean([len(np.unique(other)) <= 7 for other in others.T]) < 0.01:
        return not (values % 1).any()
    is_logged = np.nanmax(np.abs(others)) < 40
    return bool(is_logged and np.ptp(values) > 5 * np.quantile(spreads, 0.9) < 15 * np.median(spreads))


def class_copies(X: NDArray, y: NDArray) -> NDArray:
    """Whether each feature has one value in each class and no other, where most features have many."""
    rows = [np.flatnonzero(y == code) for code in (0, 1)]
    found = np.full(X.shape[1], min(map(len, rows)) >= 3)
    for most in (4, None):  # a quick look first
        parts = [X[np.ix_(members[:most], found)] for members in rows]
        low, high = ([reduce(part, axis=0) for part in parts] for reduce in (np.fmin.reduce, np.fmax.reduce))
        found[found] = ~((low[0] < high[0]) | (low[1] < high[1]) | (low[0] == low[1]))
    found[found] = [
        np.all([np.isfinite(X[members, j]).mean() > 0.7 for members in rows]) for j in np.flatnonzero(found)
    ]
    sample = X[:, :: max(X.shape[1] // 100, 1)].T
    return found & bool(found.any() and np.mean([len(np.unique(column)) > 4 for column in sample]) >= 0.25)
