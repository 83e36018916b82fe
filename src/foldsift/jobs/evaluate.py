"""Fit one learner on one fold's selected features, and score the held-out samples."""

from typing import Any

from foldsift.jobs.inputs import load_fold
from foldsift.procedure import Selection
from foldsift.records import Store


def run(store: Store, dataset: str, fold: str, learner: dict[str, Any], selection: str | None) -> dict[str, Any]:
    """`selection` names a record. Without one, as for difficulty, all features are used."""
    training, rows = load_fold(store, dataset, fold)
    data = training.data
    fitted = training.fit(learner, Selection.from_record(store.read(selection)) if selection else Selection(None))
    scores, probabilities, is_positive = fitted.predict(data.X[rows])
    return {
        "features": len(fitted.used),
        "positive": data.positive,
        "sample": [data.samples[row] for row in rows],
        "rows": rows.tolist(),
        "class": [data.classes[code] for code in data.y[rows]],
        "score": scores.tolist(),
        "probability": None if probabilities is None else probabilities.tolist(),
        "predicted": [data.classes[int(call)] for call in is_positive],
    }
