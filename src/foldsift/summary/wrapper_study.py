"""Tables 1 to 4 of Wald, Khoshgoftaar and Napolitano (2014)."""

import pandas as pd

from foldsift.summary.formats import Cell, Printed

DIFFICULTIES = ["Easy", "Moderate", "Hard"]
BALANCES = ["Balanced", "Slightly imbalanced", "Imbalanced"]
EMPHASIS = "Rows are the learner and columns the selector. A row's best is bold and its worst italic."
CAPTIONS = {
    "overall": f"Table 2. Mean AUC over all datasets. {EMPHASIS}",
    "by_difficulty": f"Table 3. Mean AUC by dataset difficulty. {EMPHASIS}",
    "by_balance": f"Table 4. Mean AUC by class balance. {EMPHASIS}",
}


def difficulty_of(average_auc: float) -> str | None:
    if pd.isna(average_auc):
        return None
    return DIFFICULTIES[0 if average_auc >= 0.8 else 1 if average_auc >= 0.7 else 2]


def balance_of(minority: int, samples: int) -> str:
    return BALANCES[0 if 100 * minority > 40 * samples else 1 if 100 * minority >= 26 * samples else 2]


def datasets_table(facts: pd.DataFrame) -> pd.DataFrame:
    """Table 1, from the columns dataset, minority, samples, features and average_auc (NaN if not rated)."""
    table = facts.assign(
        minority_share=facts["minority"] / facts["samples"],
        difficulty=pd.Categorical(facts["average_auc"].map(difficulty_of), DIFFICULTIES),
        balance=pd.Categorical([*map(balance_of, facts["minority"], facts["samples"])], BALANCES),
    )
    columns = [
        "dataset",
        "minority",
        "samples",
        "minority_share",
        "features",
        "average_auc",
        "difficulty",
        "balance",
    ]
    return table.sort_values(["difficulty", "minority_share"], ascending=[True, False], kind="stable")[columns]


def mean_auc_table(runs: pd.DataFrame, datasets: pd.DataFrame, by: str | None = None) -> pd.DataFrame:
    """AUC averaged over runs, then over the datasets of each group that has any."""
    per_dataset = runs.groupby(["dataset", "learner", "selector"], sort=False)["auc"].mean().reset_index()
    groups = datasets.groupby(by, observed=True) if by else [("All", datasets)]
    blocks = {
        name: per_dataset[per_dataset["dataset"].isin(members["dataset"])]
        .pivot_table("auc", "learner", "selector")
        .loc[runs["learner"].unique(), runs["selector"].unique()]
        for name, members in groups
    }
    return pd.concat(blocks, names=["datasets", "learner"]).reset_index(allow_duplicates=True).rename_axis(columns=None)


def printed_datasets(table: pd.DataFrame) -> Printed:
    rated = table["average_auc"].notna().all()
    header = ["Difficulty", "Dataset", "Minority", "Samples", "Minority share", "Attributes", "Average AUC"]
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
