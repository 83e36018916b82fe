"""Choose one fold's held-out samples."""

from typing import Any

from foldsift.jobs.inputs import load_dataset
from foldsift.outer import held_out_rows, inner_seed
from foldsift.records import Store


def run(store: Store, dataset: str, seed: int, repeat: int, number: int, n_folds: int) -> dict[str, Any]:
    data = load_dataset(store, dataset)
    rows = held_out_rows(data, dataset, seed, repeat, n_folds)[number - 1].tolist()
    return {
        "held_out": [data.samples[row] for row in rows],
        "rows": rows,
        "inner_seed": inner_seed(dataset, seed, repeat, number),
    }
