"""What a reviewer would try first: sample quality alone, and clinical variables alone. On the study's own folds."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.seeds import derive_seed
from foldsift.methods.preparation import Preparation, cofactor_of
from foldsift.methods.registry import LEARNERS, Spec
from foldsift.study.design import Design
from foldsift.study.nested import folds_of
from foldsift.study.procedure import Record, Selection
from foldsift.study.stats.bootstrap import Bootstrap, score_interval

TECHNICAL, CLINICAL, SIGNATURE, BOTH = "technical", "clinical", "signature", "clinical + signature"
CLOSE = 0.05  # in AUC


def technical_values(data: Dataset) -> NDArray | None:
    """Each sample's total and number of detected features, for abundances; the latter alone, if there are blanks."""
    amounts = Preparation.filling(np.zeros(0), data.log_offset).amounts(data.X)
    if data.transform.get("log") or cofactor_of(amounts):
        totals = np.nansum(np.maximum(amounts, 0), axis=1)
        return np.column_stack([np.log(totals + 1e-3 * totals.mean()), (amounts > 0).sum(axis=1)])
    return (~np.isnan(amounts)).sum(axis=1, keepdims=True) * 1.0 if np.isnan(amounts).any() else None


def baseline_scores(data: Dataset, design: Design, selector: Spec, learner: Spec) -> dict[str, NDArray]:
    """scores[repeat, sample] of the models that apply."""
    technical = technical_values(data)
    models = [TECHNICAL] * (technical is not None) + [CLINICAL, BOTH] * bool(data.covariates)
    scores = {name: np.empty((design.settings["outer"]["repeats"], len(data.y))) for name in models}
    for (repeat, _), make in zip(design.folds.values(), folds_of(data, design) if models else (), strict=False):
        fold = make()
        rows, training = fold.held_out, fold.training
        if technical is not None:
            plain = replace(training, data=replace(data, X=technical, prepare="none"))
            scores[TECHNICAL][repeat - 1, rows] = (
                plain.fit(LEARNERS["lda"], Selection(None)).predict(technical[rows]).scores
            )
        if data.covariates:
            training = replace(training, with_covariates=True)
            nothing = replace(training, data=replace(data, prepare="none"))
            selection = training.capped(training.select(selector), design.max_features)
            fits = {CLINICAL: nothing.fit(learner, Selection([np.arange(0)])), BOTH: training.fit(learner, selection)}
            for name, fitted in fits.items():
                scores[name][repeat - 1, rows] = fitted.predict(
                    data.X[rows], fitted.covariates(data.covariates, rows)
                ).scores
    return scores


def compare(data: Dataset, design: Design, signature: Record, scores: dict[str, NDArray]) -> tuple[list[Record], str]:
    """The baselines' rows, and what confounds the study, if anything does. `scores` has the signature's too."""
    names = [name for name in (TECHNICAL, CLINICAL, SIGNATURE, BOTH) if name in scores]
    rows: dict[str, Record] = {name: {"model": name} for name in names}
    if len(names) > 1:
        seed = derive_seed(design.seed, "bootstrap")
        bootstrap = Bootstrap(data.y, data.groups, [scores[name] for name in names], seed, data.batches)
        for i, name in enumerate(names):
            rows[name] |= bootstrap.best_of([i]).columns()
    rows[SIGNATURE] |= {key: signature[key] for key in ("auc", "auc_low", "auc_high")}
    for name in (SIGNATURE, BOTH) if CLINICAL in names else ():
        rows[name] |= bootstrap.gain([names.index(name)], [names.index(CLINICAL)]).columns("gain")

    cause = ""
    if data.batch and data.batches is None:
        cause = f"the classes hardly ever share a batch of {data.batch!r}, so the class cannot be told from the batch"
    elif (
        TECHNICAL in rows
        and (found := rows[TECHNICAL]["auc"]) >= signature["auc"] - CLOSE
        and score_interval(found, *bootstrap.sizes, 1.2)[0] > 0.5
    ):
        cause = f"each sample's total and its number of detected features alone give an AUC of {found:.2f}"
    return list(rows.values()), cause
