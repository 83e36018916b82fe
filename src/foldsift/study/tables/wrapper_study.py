"""Tables 1 to 4 of Wald, Khoshgoftaar and Napolitano (2014)."""

import pandas as pd

from foldsift.study.outcome import Outcome
from foldsift.study.scores import gather
from foldsift.study.stats.friedman import friedman_test

DIFFICULTIES = ["Easy", "Moderate", "Hard"]
BALANCES = ["Balanced", "Slightly imbalanced", "Imbalanced"]


def runs_table(outcomes: dict[str, Outcome]) -> pd.DataFrame:
    return pd.DataFrame(
        {"dataset": dataset, "selector": selector, "learner": learner, **figures}
        for dataset, outcome in outcomes.items()
        for (selector, learner), held_out in outcome.folds.held_out.items()
        for figures in held_out.by_repeat()
    )


def difficulty_table(outcomes: dict[str, Outcome]) -> pd.DataFrame:
    rows = [
        (dataset, learner, figures["repeat"], figures["auc"])
        for dataset, outcome in outcomes.items()
        for learner, evaluations in outcome.difficulty.items()
        for figures in gather(evaluations, by_probability=True).by_repeat()
    ]
    return pd.DataFrame(rows, columns=["dataset", "learner", "repeat", "auc"])


def dataset_facts(outcomes: dict[str, Outcome], difficulty: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "dataset": name,
            "minority": min(outcome.facts["classes"].values()),
            "samples": outcome.facts["samples"],
            "features": outcome.facts["features"],
            "average_auc": difficulty.loc[difficulty["dataset"] == name, "auc"].astype(float).mean(),
        }
        for name, outcome in outcomes.items()
    )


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


def friedman_table(runs: pd.DataFrame, wrappers: list[str]) -> pd.DataFrame:
    """Datasets are the blocks. One test for the mean over the outside learners, and one for each."""
    tables = []
    for learner, part in [("(mean)", runs), *runs.groupby("learner", sort=False)]:
        aucs = part.pivot_table("auc", "dataset", "selector")[wrappers].round(12)
        ranks = aucs.rank(axis=1, ascending=False).to_numpy()
        statistic, p = friedman_test(ranks)
        figures = {"mean_rank": ranks.mean(axis=0), "statistic": statistic, "p_value": p}
        tables.append(pd.DataFrame({"learner": learner, "selector": wrappers, **figures}))
    return pd.concat(tables)
