"""Select features on one fold's training samples."""

from typing import Any

from foldsift.jobs.inputs import load_fold
from foldsift.records import Store


def run(store: Store, dataset: str, fold: str, selector: dict[str, Any], chains: str | None) -> dict[str, Any]:
    """`chains` names the record of the SVM-RFE runs, for a selector that combines them."""
    training, _ = load_fold(store, dataset, fold)
    runs = store.read(chains)["runs"] if chains else None
    return training.select(selector, runs).to_record(training.data.features)
