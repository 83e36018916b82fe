"""The tables that people read, laid out as in the papers."""

import numpy as np
import pandas as pd

from foldsift.report.formats import Cell, Printed
from foldsift.study.tables.proteomic_study import MEASURES
from foldsift.study.tables.wrapper_study import BALANCES

PRINTED_TABLES = ("datasets", "overall", "by_difficulty", "by_balance", "methods")
EMPHASIS = "Rows are the learner and columns the selector. A row's best is bold and its worst italic."
CAPTIONS = {
    "overall": f"Table 2. Mean AUC over all datasets. {EMPHASIS}",
    "by_difficulty": f"Table 3. Mean AUC by dataset difficulty. {EMPHASIS}",
    "by_balance": f"Table 4. Mean AUC by class balance. {EMPHASIS}",
}
METHODS_CAPTION = (
    "Each method against the SVM on all features. Figures are the mean ± SD over runs. Differences are in accuracy, "
    "fold by fold; p is from the corrected resampled t-test, adjusted by Holm's method for the number of methods."
)


def printed(name: str, table: pd.DataFrame) -> Printed:
    """`name` is one of PRINTED_TABLES."""
    if name in CAPTIONS:
        return printed_mean_auc(name, table)
    return printed_datasets(table) if name == "datasets" else printed_methods(table)


def printed_datasets(table: pd.DataFrame) -> Printed:
    rated = table["average_auc"].notna().all()
    header = ["Difficulty", "Dataset", "Minority", "Samples", "Minority share", "Attributes", "Rating"]
    rows = [
        [
            Cell(str(row.difficulty)),
            Cell(row.dataset, bold=row.balance == BALANCES[0], italic=row.balance == BALANCES[2]),
            Cell(str(row.minority)),
            Cell(str(row.samples)),
            Cell(f"{row.minority_share:.2%}"),
            Cell(str(row.features + 1)),
            Cell(f"{row.average_auc:.5f}"),
        ]
        for row in table.itertuples()
    ]
    shown = slice(None) if rated else slice(1, -1)
    caption = "Table 1. The datasets. Balanced ones are bold and imbalanced ones italic. Attributes include the class."
    caption += " The rating only sorts them by difficulty: it is six learners' mean AUC on all features." * bool(rated)
    return Printed(caption, header[shown], [row[shown] for row in rows], 1 + int(rated))


def printed_mean_auc(name: str, table: pd.DataFrame) -> Printed:
    rows = []
    for group, learner, *aucs in table.itertuples(index=False, name=None):
        shown = [round(value, 5) for value in aucs]
        differ = max(shown) > min(shown)
        figures = [Cell(f"{x:.5f}", differ and x == max(shown), differ and x == min(shown)) for x in shown]
        rows.append([Cell(group), Cell(learner), *figures])
    first = int(name == "overall")
    header = ["Datasets", "Learner", *table.columns[2:]]
    return Printed(CAPTIONS[name], header[first:], [row[first:] for row in rows], 2 - first)


def printed_methods(table: pd.DataFrame) -> Printed:
    def spread(row: dict, measure: str) -> str:
        digits, sd = 0 if measure == "features" else 3, row[f"{measure}_sd"]
        return f"{row[measure]:,.{digits}f}" + ("" if np.isnan(sd) else f" ± {sd:,.{digits}f}")

    rows = []
    for row in table.to_dict("records"):
        p_value = row["accuracy_p_holm"]
        test = [f"{row['accuracy_difference']:+z.3f}", "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"]
        texts = [row["dataset"], row["selector"], row["learner"], *(spread(row, measure) for measure in MEASURES)]
        rows.append([Cell(text) for text in texts + (["", ""] if np.isnan(p_value) else test)])
    return Printed(METHODS_CAPTION, ["Dataset", "Selector", "Learner", *MEASURES.values(), "Difference", "p"], rows, 3)
