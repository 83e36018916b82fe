"""A study's batches and covariates, from the samples' annotations."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError, listing
from foldsift.core.splits import group_codes
from foldsift.readers import labels, vocabulary

NO_BATCH, SMALL, BLANK = "none", "(small batches)", "(blank)"
SMALLEST_BATCH, MOST_LEVELS = 4, 30


def with_batches(data: Dataset, wanted: str | None) -> Dataset:
    """By default, the columns named like a batch, plate, site or centre."""
    if wanted == NO_BATCH:
        return replace(data, batch=None, batch_of=[])
    if wanted and labels.column(data.annotations, wanted) is None:
        raise InputError(f"there is no batch column {wanted!r}, only {listing(data.annotations, 12)}.")
    titles = [wanted] if wanted else [title for title in data.annotations if vocabulary.is_batch(title)]
    titles = [title for title in titles if title.casefold() != (data.label or "class").casefold()]
    columns = {title: [cell or BLANK for cell in labels.column(data.annotations, title) or ()] for title in titles}
    columns, notes = {title: cells for title, cells in columns.items() if 1 < len(set(cells)) < len(cells)}, []
    if not columns:
        return replace(data, batch=None, batch_of=[])
    # The column most tied to the class comes first. Another is crossed with it if that leaves half of its pairs.
    order = sorted(columns, key=lambda title: _usable(columns[title], data.y))
    used, cells = order[:1], columns[order[0]]
    for title in order[1:]:
        crossed = [f"{a} / {b}" for a, b in zip(cells, columns[title], strict=True)]
        if _usable(crossed, data.y) >= _usable(cells, data.y) / 2 and len(set(crossed)) <= len(cells) / SMALLEST_BATCH:
            used, cells = [*used, title], crossed
        else:
            notes.append(f"{title!r} was not used as a batch too, since that would leave too few samples to compare.")
    if len(small := {name for name, size in Counter(cells).items() if size < SMALLEST_BATCH}) > 1:
        cells = [SMALL if cell in small else cell for cell in cells]
        notes.append(f"{len(small)} batches have under {SMALLEST_BATCH} samples, and were taken as one.")
    if len(set(cells)) == 1:
        return replace(data, batch=None, batch_of=[], notes=[*data.notes, *notes])
    data = replace(data, batch=" / ".join(used), batch_of=cells)
    how = "Samples are compared only within a batch." if data.batches is not None else "The classes hardly share one."
    return replace(data, notes=[*data.notes, f"{data.batch!r} gives {len(set(cells))} batches. {how}", *notes])


def _usable(cells: list[str], y: NDArray) -> float:
    """The variation in the class that is left within these batches."""
    codes = group_codes(cells, len(y))
    return float(np.square(y - (np.bincount(codes, y) / np.bincount(codes))[codes]).sum())


def with_covariates(data: Dataset, wanted: list[str]) -> Dataset:
    columns = {}
    for name in wanted:
        if (cells := labels.column(data.annotations, name)) is None:
            raise InputError(f"there is no covariate {name!r}, only {listing(data.annotations, 12)}.")
        if name.casefold() == (data.label or "class").casefold() or len(set(cells) - {""}) < 2:
            raise InputError(f"{name!r} is the class itself, or has one value only. Take it out of `covariates`.")
        words = [cell for cell in dict.fromkeys(cells) if cell and not labels.NUMBER.fullmatch(cell)]
        if words and len(set(cells)) > min(MOST_LEVELS, len(cells) / 3):
            raise InputError(
                f"the covariate {name!r} has too many values for a category, but {listing(words, 3)} is no number. "
                "Correct it, or take it out of `covariates`."
            )
        columns[name] = cells
    return replace(data, covariates=columns)
