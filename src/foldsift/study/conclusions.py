"""From one dataset's folds to its best method, its signature and its model."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from foldsift.core.dataset import Dataset
from foldsift.core.seeds import derive_seed
from foldsift.study.design import Design, Pair
from foldsift.study.model import Model
from foldsift.study.procedure import Record, Training
from foldsift.study.scores import FoldRecords
from foldsift.study.signature import signature_table
from foldsift.study.stats.bootstrap import Bootstrap


def headline(data: Dataset, design: Design, folds: FoldRecords) -> Record:
    """The best method, and the one for the signature, each with an AUC that is corrected for the picking."""
    methods, pairs = folds.held_out, design.pairs
    scores, sizes = [methods[pair].scores for pair in pairs], {pair: methods[pair].sizes.mean() for pair in pairs}
    bootstrap = Bootstrap(data.y, data.groups, scores, derive_seed(design.seed, "bootstrap"))

    def best_of(candidates: list[Pair]) -> Record:
        best = max(candidates, key=lambda pair: methods[pair].auc)
        auc, low, high = bootstrap.best_of([*map(pairs.index, candidates)])
        figures = {"auc": auc, "auc_low": low, "auc_high": high, "uncorrected_auc": methods[best].auc}
        return {
            "selector": best[0],
            "learner": best[1],
            **figures,
            "features": sizes[best],
            "candidates": len(candidates),
        }

    allowed = [pair for pair in design.signature_candidates if sizes[pair] > 0] or design.signature_candidates
    limit = max(design.settings["signature"]["max_features"], min(sizes[pair] for pair in allowed))
    best, small = best_of(pairs), best_of([pair for pair in allowed if sizes[pair] <= limit])
    is_same = all(best[key] == small[key] for key in ("selector", "learner"))
    return {"best": best, "signature": best if is_same else small}


class Signature(NamedTuple):
    table: pd.DataFrame
    model: Model

    def to_record(self) -> Record:
        columns = (self.table["position"] - 1).tolist()
        return {"size": len(self.table), "columns": columns, "features": self.table.head(100).to_dict("records")}


def signature(data: Dataset, design: Design, folds: FoldRecords, headline: Record) -> Signature:
    """The chosen method, run once more on all samples."""
    chosen = headline["signature"]
    training = Training(data, np.arange(len(data.y)), derive_seed(design.seed, "signature"))
    selection = training.select(design.selectors[chosen["selector"]])
    fitted = training.fit(design.learners[chosen["learner"]], selection)
    table = signature_table(data, training.X, selection, folds.chosen(chosen["selector"], len(data.features)))
    about = {key: chosen[key] for key in ("selector", "learner", "auc", "auc_low", "auc_high")}
    return Signature(table, Model.freeze(fitted, data, about | {"label": data.label}))
