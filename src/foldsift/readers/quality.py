"""The transforms a user can ask for, and what is worth noticing in the values."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.readers import limits
from foldsift.readers.options import Options
from foldsift.readers.table import Table
from foldsift.readers.text.numbers import LOW

SCALE_FACTOR = 4


def transform(table: Table, options: Options) -> None:
    """Acts on each value alone, so it learns nothing from other samples."""
    X, log = table.X, options.log
    zero_is_missing = table.zero_is_missing = (
        table.zero_is_missing if options.zero_is_missing is None else options.zero_is_missing
    )

    def refuse(where: NDArray, problem: str) -> InputError:
        row, column = np.unravel_index(where.argmax(), X.shape)
        return InputError(
            f"feature {table.features[column]!r} is {X[row, column]:g} in sample {table.samples[row]!r}. {problem}"
        )

    lowest, highest = np.fmin.reduce(X, axis=None), np.fmax.reduce(X, axis=None)
    if lowest == LOW:
        table.notes.append(f"{(X == LOW).sum():,} values are below detection. They are missing, and known to be low.")
        X[X == LOW], table.blanks_are_low = np.nan, True
        lowest = np.fmin.reduce(X, axis=None)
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


def scale_note(X: NDArray, samples: list[str]) -> list[str]:
    """Names the samples whose mean absolute value is far from the usual one."""
    sizes = np.abs(X[:, :: max(X.shape[1] // 2000, 1)])
    scales = np.nansum(sizes, axis=1) / np.maximum(np.isfinite(sizes).sum(axis=1), 1)
    if (is_empty := np.isnan(sizes).all(axis=1)).any() and np.isnan(X[is_empty]).all():
        return [f"{is_empty.sum()} sample(s) have no values at all: {listing(compress(samples, is_empty))}."]
    usual = np.median(scales)
    far = np.flatnonzero((scales > SCALE_FACTOR * usual) | (scales < usual / SCALE_FACTOR))
    if not len(far) or X.shape[1] < 20:
        return []
    return [
        f"{len(far)} sample(s) are on a very different scale, over {SCALE_FACTOR} times above or below the rest: "
        f"{listing(samples[row] for row in far)}. Check that all were normalised alike."
    ]
