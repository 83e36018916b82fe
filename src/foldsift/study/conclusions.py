"""From the chosen method to the signature, its model, and the evidence for and against it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.seeds import derive_seed
from foldsift.study import baselines
from foldsift.study.design import Design
from foldsift.study.formula import formula
from foldsift.study.model import Model
from foldsift.study.overview import overview
from foldsift.study.procedure import Record, Training
from foldsift.study.quick_test import quick_p_value
from foldsift.study.scores import FoldRecords
from foldsift.study.signature import signature_table
from foldsift.study.stats.calibration import Calibration, calibrate, cutoff, unseen_calls

OTHER_SPECIFICITIES = (0.5, 0.7, 0.8, 0.9, 0.95)


class Signature(NamedTuple):
    table: pd.DataFrame
    model: Model
    samples: pd.DataFrame
    record: Record


def quick_test(data: Dataset, seed: int) -> Record:
    p, shuffles = quick_p_value(data, seed)
    return {"p_value": p, "shuffles": shuffles}


def signature(
    data: Dataset, design: Design, folds: FoldRecords, headline: Record, tested: Record | None = None
) -> Signature:
    """The chosen method, run once more on all samples. Its probability and cut-off come from held-out scores.

    `tested` is the quick test, if it has been made already.
    """
    chosen = headline["signature"]
    selector, learner = design.selectors[chosen["selector"]], design.learners[chosen["learner"]]
    scores = baselines.baseline_scores(data, design, selector, learner) | {
        baselines.SIGNATURE: np.array(headline["scores"])
    }
    compared, confounder = baselines.compare(data, design, chosen, scores)
    held_out, fold = (
        scores.get(baselines.BOTH, scores[baselines.SIGNATURE]),
        folds.held_out[chosen["selector"], chosen["learner"]].fold,
    )

    training = Training(data, np.arange(len(data.y)), derive_seed(design.seed, "signature"), bool(data.covariates))
    selection = training.capped(training.select(selector), design.max_features)
    calibration, wanted = calibrate(data.y, held_out), design.settings["signature"].get("specificity")
    about = {key: chosen[key] for key in ("selector", "learner", "auc", "auc_low", "auc_high")} | {"label": data.label}
    model = Model.freeze(
        training, training.fit(learner, selection), calibration, cutoff(data.y, held_out, wanted), about
    )

    table = signature_table(training, selection, folds.chosen(chosen["selector"], len(data.features)), model.weights())
    samples = pd.DataFrame({
        "sample": data.samples,
        "class": [data.classes[code] for code in data.y],
        "probability": calibration(held_out).mean(axis=0),
        "times_wrong": (unseen_calls(data.y, held_out, fold, wanted) != data.y).sum(axis=0),
    })  # fmt: skip
    levels = dict.fromkeys([wanted, None, *OTHER_SPECIFICITIES])
    # Where the interval has settled the verdict, a study of the papers' methods is spared a test of the panel.
    if not tested and (design.panels or chosen["auc_low"] <= 0.5):
        tested = quick_test(data, design.seed)
    record = {
        "size": len(table),
        "columns": (table["position"] - 1).tolist(),
        "features": table.astype(object).where(table.notna(), None).to_dict("records"),
        "references": model.stored["references"],
        "is_abundance": bool(training.preparation.cofactor),
        "formula": formula(model),
        "cutoffs": [_cutoff_row(data.y, held_out, fold, calibration, level) for level in levels],
        "baselines": compared,
        "confounder": confounder,
        "quick_test": tested or {"p_value": None, "shuffles": 0},
        "samples": samples.to_dict("list") | {"batch": data.batch_of or [""] * len(samples)} | overview(training.X),
    }
    return Signature(table, model, samples, record)


def _cutoff_row(y: NDArray, scores: NDArray, fold: NDArray, calibration: Calibration, wanted: float | None) -> Record:
    calls = unseen_calls(y, scores, fold, wanted)
    return {
        "aim": "balanced" if wanted is None else f"specificity {wanted:g}",
        "cutoff": float(calibration(cutoff(y, scores, wanted))),
        "sensitivity": float(calls[:, y == 1].mean()),
        "specificity": float(1 - calls[:, y == 0].mean()),
    }
