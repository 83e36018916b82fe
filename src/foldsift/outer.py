"""The outer folds of a study."""

from numpy.typing import NDArray

from foldsift.dataset import Dataset
from foldsift.seeds import derive_seed
from foldsift.splits import stratified_splits


def held_out_rows(data: Dataset, name: str, seed: int, repeat: int, n_folds: int) -> list[NDArray]:
    return [rows for _, rows in stratified_splits(data.y, data.groups, n_folds, derive_seed(seed, name, repeat))]


def inner_seed(name: str, seed: int, repeat: int, fold: int) -> int:
    return derive_seed(seed, name, repeat, fold)
