"""The comparison of Jong, Marchiori, Sebag and van der Vaart (2004): each method against the plain SVM."""

import numpy as np
import pandas as pd

from foldsift.stats.paired import corrected_t_test
from foldsift.summary.formats import Cell, Printed
from foldsift.summary.study import Study

MEASURES = {
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "auc": "AUC",
    "features": "Features",
}
CAPTION = (
    "Each method against the SVM on all features. Figures are the mean ± SD over runs. Differences are in accuracy, "
    "fold by fold; p is from the corrected resampled t-test, not adjusted for the number of methods."
)


def methods_table(study: Study, baseline: tuple[str, str]) -> pd.DataFrame:
    rows = []
    for (dataset, selector, learner), runs in study.runs.groupby(["dataset", "selector", "learner"], sort=False):
        row = {"dataset": dataset, "selector": selector, "learner": learner}
        for measure in MEASURES:
            row |= {measure: runs[measure].mean(), f"{measure}_sd": runs[measure].std()}
        method, plain = study.held_out[dataset, selector, learner], study.held_out[dataset, *baseline]
        for measure, gains in (
            ("accuracy", method.fold_accuracies() - plain.fold_accuracies()),
            ("auc", method.fold_aucs() - plain.fold_aucs()),
        ):
            p_value = np.nan if method is plain else corrected_t_test(gains)
            row |= {f"{measure}_difference": gains.mean(), f"{measure}_p": p_value}
        rows.append(row)
    return pd.DataFrame(rows)


def printed_methods(table: pd.DataFrame) -> Printed:
    def spread(row: dict, measure: str) -> str:
        digits, sd = 0 if measure == "features" else 3, row[f"{measure}_sd"]
        return f"{row[measure]:,.{digits}f}" + ("" if np.isnan(sd) else f" ± {sd:,.{digits}f}")

    rows = []
    for row in table.to_dict("records"):
        p_value = row["accuracy_p"]
        test = [f"{row['accuracy_difference']:+z.3f}", "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"]
        texts = [row["dataset"], row["selector"], row["learner"], *(spread(row, measure) for measure in MEASURES)]
        rows.append([Cell(text) for text in texts + (["", ""] if np.isnan(p_value) else test)])
    return Printed(CAPTION, ["Dataset", "Selector", "Learner", *MEASURES.values(), "Difference", "p"], rows, 3)
