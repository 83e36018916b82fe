"""Select features on one fold's training samples."""

from typing import Any

from foldsift.jobs.inputs import load_fold
from foldsift.records import Store


def run(store: Store, dataset: str, fold: str, selector: dict[str, Any]) -> dict[str, Any]:
    training, _ = load_fold(store, dataset, fold)
    return training.select(selector).to_record(training.data.features)
