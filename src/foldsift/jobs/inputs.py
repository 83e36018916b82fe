"""Reading earlier jobs' files."""

import threading
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foldsift import records
from foldsift.dataset import Dataset
from foldsift.procedure import Training
from foldsift.records import Store

_LOADING = threading.Lock()


@lru_cache(maxsize=12)
def _load(path: Path, key: str | None) -> Dataset:
    return Dataset.load(path)


def load_dataset(store: Store, dataset: str) -> Dataset:
    """Jobs are threads of one process, and share one copy."""
    key = store.key_of(records.DESCRIPTION.format(dataset=dataset))
    with _LOADING:
        return _load(store.root.resolve() / records.DATASET.format(dataset=dataset), key)


def load_fold(store: Store, dataset: str, fold: str) -> tuple[Training, NDArray]:
    """A fold's training samples, and its held-out rows."""
    split = store.read(records.SPLIT.format(dataset=dataset, fold=fold))
    held_out = np.array(split["rows"])
    return Training.without(load_dataset(store, dataset), held_out, split["inner_seed"]), held_out
