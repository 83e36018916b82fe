"""Which tables a study has, and how each is made."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from foldsift.study.design import Design
from foldsift.study.outcome import Outcome
from foldsift.study.tables import headline, proteomic_study, wrapper_study

GAIN = ("gain", "gain_low", "gain_high")


def table_names(design: Design, n_datasets: int, has_validation: bool) -> list[str]:
    """Known before any fit, so that a rule can declare their files."""
    applies = {
        "difficulty": design.raters,
        "by_difficulty": design.raters,
        "methods": design.plain_svm,
        "sizes": design.panels,
        "validation": has_validation,
        "friedman": n_datasets > 1 and len(design.selectors_that_are("wrapper")) > 2,
    }
    always = ["auc", "datasets", "overall", "by_balance", "headline", "signatures", "stability"]
    always += ["baselines", "batches", "comparisons", "cutoffs"]
    return always + [name for name, condition in applies.items() if condition]


def study_tables(design: Design, outcomes: dict[str, Outcome]) -> dict[str, pd.DataFrame]:
    runs, difficulty = wrapper_study.runs_table(outcomes), wrapper_study.difficulty_table(outcomes)
    datasets = wrapper_study.datasets_table(wrapper_study.dataset_facts(outcomes, difficulty))
    stacked = partial(headline.stacked, outcomes)
    makers: dict[str, Callable[[], pd.DataFrame]] = {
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
        "sizes": lambda: stacked(lambda outcome: outcome.headline["sizes"]),
        "cutoffs": lambda: stacked(lambda outcome: outcome.signature["cutoffs"]),
        "baselines": lambda: stacked(lambda outcome: outcome.signature["baselines"], *GAIN),
        "comparisons": lambda: stacked(headline.comparisons, "rival", *headline.ESTIMATE, *GAIN),
        "batches": lambda: stacked(
            headline.classes_by_batch, "batch", "negative", "positive", "sensitivity", "specificity"
        ),
        "validation": lambda: stacked(lambda outcome: [outcome.validation["figures"]] if outcome.validation else []),
    }
    names = table_names(design, len(outcomes), any(outcome.validation for outcome in outcomes.values()))
    return {name: makers[name]().reset_index(drop=True) for name in names}
