"""The transforms a user can ask for, and what is worth noticing in the values."""

import hashlib
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from foldsift.core.errors import InputError, listing
from foldsift.readers import limits
from foldsift.readers.table import Table

SCALE_FACTOR = 4


def transform(table: Table, log: bool, zero_is_missing: bool) -> None:
    """Acts on each value alone, so it learns nothing from other samples."""
    X = table.X

    def refuse(where: NDArray, problem: str) -> InputError:
        row, column = np.unravel_index(where.argmax(), X.shape)
        return InputError(
            f"feature {table.features[column]!r} is {X[row, column]:g} in sample {table.samples[row]!r}. {problem}"
        )

    lowest, highest = np.fmin.reduce(X, axis=None), np.fmax.reduce(X, axis=None)
    if max(highest, -lowest) > limits.MAX_VALUE:
        raise refuse(
            np.abs(X) > limits.MAX_VALUE, f"Values must lie within {limits.MAX_VALUE:g}; correct it or leave it blank."
        )
    if log and lowest < 0:
        raise refuse(X < 0, "A negative value has no logarithm. If the values are logs already, turn `log` off.")
    if log or zero_is_missing:
        is_zero = X == 0
        table.notes.append(
            f"{is_zero.sum():,} values are zero, and were taken as {'missing' if zero_is_missing else 'measured'}."
        )
        if zero_is_missing:
            X[is_zero] = np.nan
    if log:
        np.log2(X if zero_is_missing else np.add(X, 1, out=X), out=X)
        table.notes.append(f"Values were transformed to {'log2(x)' if zero_is_missing else 'log2(x + 1)'}.")


def canonical(values: NDArray) -> bytes:
    """Bytes that are equal for equal numbers: one NaN and one zero."""
    return np.where(np.isnan(values), np.nan, values + 0.0).tobytes()


def identical_samples(X: NDArray) -> list[list[int]]:
    sets: list[list[int]] = [list(range(len(X)))]
    for columns in (slice(None, None, max(X.shape[1] // 200, 1)), slice(None)):  # a quick look first
        by_values = defaultdict(list)
        for row in (row for rows in sets for row in rows):
            by_values[hashlib.sha256(canonical(X[row, columns])).digest()].append(row)
        sets = [rows for rows in by_values.values() if len(rows) > 1]
    return sets


def merge_groups(codes: NDArray, sets: list[list[int]]) -> NDArray:
    """Join the groups of the samples in each set."""
    links = np.array([(codes[rows[0]], codes[row]) for rows in sets for row in rows], int).reshape(-1, 2)
    graph = coo_array((np.ones(len(links)), links.T), shape=(len(codes), len(codes)))
    return connected_components(graph, directed=False)[1][codes]


def scale_note(X: NDArray, samples: list[str]) -> list[str]:
    """Names the samples whose mean absolute value is far from the usual one."""
    sizes = np.abs(X[:, :: max(X.shape[1] // 2000, 1)])
    scales = np.nansum(sizes, axis=1) / np.maximum(np.isfinite(sizes).sum(axis=1), 1)
    usual = np.median(scales)
    far = np.flatnonzero((scales > SCALE_FACTOR * usual) | (scales < usual / SCALE_FACTOR))
    if not len(far) or X.shape[1] < 20:
        return []
    return [
        f"{len(far)} sample(s) are on a very different scale, over {SCALE_FACTOR} times above or below the rest: "
        f"{listing(samples[row] for row in far)}. Check that all were normalised alike."
    ]
