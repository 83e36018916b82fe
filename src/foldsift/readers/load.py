"""From a CSV file with a sample in each row to a dataset."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from foldsift.dataset import Dataset
from foldsift.errors import InputError, listing
from foldsift.splits import group_codes


def read_dataset(
    path: str | Path, label: str = "class", positive: str | None = None, group: str | None = None
) -> Dataset:
    """The first column holds the sample IDs."""
    cells = pd.read_csv(path, header=None, dtype=object, na_filter=False, low_memory=False).to_numpy()
    header, cells = list(cells[0]), cells[1:]
    for name in filter(None, (label, group)):
        if name not in header:
            raise InputError(f"there is no column {name!r}. The columns are {listing(header)}.")
    columns = [j for j, name in enumerate(header) if j and name not in (label, group)]
    X = pd.to_numeric(cells[:, columns].ravel(), errors="coerce").reshape(len(cells), -1).astype(float)
    for row, column in np.argwhere(~np.isfinite(X))[:1]:
        raise InputError(
            f"column {header[columns[column]]!r} holds {cells[row, columns[column]]!r} on line {row + 2}. "
            "Features must be numbers: correct the cell or remove the column."
        )
    labels = cells[:, header.index(label)]
    counts = Counter(labels)
    if len(counts) != 2:
        raise InputError(f"two classes are needed, but {label!r} holds {listing(counts)}. Check `label`.")
    positive = positive or min(sorted(counts, reverse=True), key=counts.__getitem__)
    if positive not in counts:
        raise InputError(f"`positive` is {positive!r}, but the classes are {listing(counts)}.")
    seen: Counter[str] = Counter()
    features = []
    for j in columns:
        seen[header[j]] += 1
        features.append(header[j] + (f"#{seen[header[j]]}" if seen[header[j]] > 1 else ""))
    groups = group_codes(cells[:, header.index(group)] if group else None, len(X))
    classes = (next(name for name in counts if name != positive), positive)
    return Dataset(X, (labels == positive).astype(int), groups, list(cells[:, 0]), features, classes)
