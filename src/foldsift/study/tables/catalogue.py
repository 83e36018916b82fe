"""Which tables a study has, and how each is made."""

import pandas as pd

from foldsift.study.design import Design
from foldsift.study.outcome import Outcome
from foldsift.study.tables import headline, proteomic_study, wrapper_study


def table_names(design: Design, n_datasets: int) -> list[str]:
    """Known before any fit, so that a rule can declare their files."""
    applies = {
        "difficulty": design.raters,
        "by_difficulty": design.raters,
        "methods": design.plain_svm,
        "friedman": n_datasets > 1 and len(design.selectors_that_are("wrapper")) > 2,
    }
    always = ["auc", "datasets", "overall", "by_balance", "headline", "signatures", "stability"]
    return always + [name for name, condition in applies.items() if condition]


def study_tables(design: Design, outcomes: dict[str, Outcome]) -> dict[str, pd.DataFrame]:
    runs, difficulty = wrapper_study.runs_table(outcomes), wrapper_study.difficulty_table(outcomes)
    datasets = wrapper_study.datasets_table(wrapper_study.dataset_facts(outcomes, difficulty))
    makers = {
        "auc": lambda: runs,
        "difficulty": lambda: difficulty,
        "datasets": lambda: datasets,
        "overall": lambda: wrapper_study.mean_auc_table(runs, datasets),
        "by_difficulty": lambda: wrapper_study.mean_auc_table(runs, datasets, "difficulty"),
        "by_balance": lambda: wrapper_study.mean_auc_table(runs, datasets, "balance"),
        "friedman": lambda: wrapper_study.friedman_table(runs, design.selectors_that_are("wrapper")),
        "methods": lambda: proteomic_study.methods_table(design, outcomes, runs),
        "headline": lambda: headline.headline_table(outcomes),
        "signatures": lambda: headline.signatures_table(outcomes),
        "stability": lambda: headline.stability_table(design, outcomes),
    }
    return {name: makers[name]().reset_index(drop=True) for name in table_names(design, len(outcomes))}
