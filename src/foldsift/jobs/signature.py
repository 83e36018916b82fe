"""Run the chosen method on all of one dataset's samples, for its signature and its model."""

import json
from typing import Any

import numpy as np

from foldsift import records
from foldsift.jobs.inputs import load_dataset
from foldsift.model import freeze
from foldsift.procedure import Training
from foldsift.records import Store
from foldsift.seeds import derive_seed
from foldsift.summary.formats import to_tsv
from foldsift.summary.signature import signature_table
from foldsift.summary.study import Study


def run(
    store: Store, dataset: str, grid: dict[str, Any], selectors: dict[str, Any], learners: dict[str, Any],
    label: str | None, seed: int,
) -> dict[str, Any]:  # fmt: skip
    data, chosen = load_dataset(store, dataset), store.read(records.HEADLINE.format(dataset=dataset))["signature"]
    training = Training(data, np.arange(len(data.y)), derive_seed(seed, dataset, "signature"))
    selection = training.select(selectors[chosen["selector"]])
    fitted = training.fit(learners[chosen["learner"]], selection)

    table = signature_table(data, training.X, selection, Study(store, **grid).chosen(dataset, chosen["selector"]))
    store.write_text(records.SIGNATURE_TABLE.format(dataset=dataset), to_tsv(table))
    about = {key: chosen[key] for key in ("selector", "learner", "auc", "auc_low", "auc_high")} | {"label": label}
    model = json.dumps(freeze(fitted, data, about), ensure_ascii=False, allow_nan=False)
    store.write_text(records.MODEL.format(dataset=dataset), model + "\n")
    return {
        "size": len(table),
        "columns": (table["position"] - 1).tolist(),
        "features": table.head(100).to_dict("records"),
    }
