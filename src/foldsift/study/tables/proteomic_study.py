"""The comparison of Jong, Marchiori, Sebag and van der Vaart (2004): each method against the plain SVM."""

import numpy as np
import pandas as pd

from foldsift.study.design import Design
from foldsift.study.outcome import Outcome
from foldsift.study.stats.paired import corrected_t_test, holm

MEASURES = {
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "auc": "AUC",
    "features": "Features",
}


def methods_table(design: Design, outcomes: dict[str, Outcome], all_runs: pd.DataFrame) -> pd.DataFrame:
    assert design.plain_svm
    rows = []
    for (dataset, selector, learner), runs in all_runs.groupby(["dataset", "selector", "learner"], sort=False):
        row = {"dataset": dataset, "selector": selector, "learner": learner}
        for measure in MEASURES:
            row |= {measure: runs[measure].mean(), f"{measure}_sd": runs[measure].std()}
        method, plain = (outcomes[dataset].folds.held_out[pair] for pair in ((selector, learner), design.plain_svm))
        for measure, gains in (
            ("accuracy", method.fold_accuracies() - plain.fold_accuracies()),
            ("auc", np.nan_to_num(method.fold_aucs() - plain.fold_aucs())),
        ):
            p_value = np.nan if method is plain else corrected_t_test(gains)
            row |= {f"{measure}_difference": gains.mean(), f"{measure}_p": p_value}
        rows.append(row)
    table = pd.DataFrame(rows)
    for measure in ("accuracy", "auc"):
        table[f"{measure}_p_holm"] = table.groupby("dataset")[f"{measure}_p"].transform(holm)
    return table
