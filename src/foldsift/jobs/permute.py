"""Repeat one dataset's whole study on shuffled labels."""

from dataclasses import replace
from typing import Any

from foldsift.jobs.inputs import load_dataset
from foldsift.metrics import mean_auc
from foldsift.nested import nested_scores
from foldsift.records import Store
from foldsift.seeds import derive_seed
from foldsift.stats.permutation import shuffled_labels


def run(store: Store, dataset: str, number: int, study: dict[str, Any]) -> dict[str, Any]:
    data = load_dataset(store, dataset)
    y = shuffled_labels(data.y, data.groups, derive_seed(study["seed"], dataset, "permutation", number))
    aucs = {pair: mean_auc(y, scores) for pair, scores in nested_scores(replace(data, y=y), dataset, **study).items()}
    selector, learner = max(aucs, key=aucs.__getitem__)
    return {"selector": selector, "learner": learner, "best_auc": aucs[selector, learner]}
