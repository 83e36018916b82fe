"""Run one fold's SVM-RFE chains, which multistart, JOIN and ENSEMBLE then share."""

from typing import Any

from foldsift.jobs.inputs import load_fold
from foldsift.records import Store


def run(store: Store, dataset: str, fold: str, settings: dict[str, Any]) -> dict[str, Any]:
    return {"runs": load_fold(store, dataset, fold)[0].runs(settings)}
