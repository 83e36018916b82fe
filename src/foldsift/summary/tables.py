"""Every table of a study, by the name of its file."""

import pandas as pd

from foldsift.summary import headline, proteomic_study, wrapper_study
from foldsift.summary.formats import Printed
from foldsift.summary.study import Study


def study_tables(study: Study) -> dict[str, tuple[pd.DataFrame, Printed | None]]:
    facts = pd.DataFrame(
        {
            "dataset": name,
            "minority": min(description["classes"].values()),
            "samples": description["samples"],
            "features": description["features"],
            "average_auc": study.difficulty.loc[study.difficulty["dataset"] == name, "auc"].astype(float).mean(),
        }
        for name, description in zip(study.datasets, map(study.description, study.datasets), strict=True)
    )
    datasets = wrapper_study.datasets_table(facts)
    tables: dict[str, tuple[pd.DataFrame, Printed | None]] = {
        "auc": (study.runs, None),
        "datasets": (datasets, wrapper_study.printed_datasets(datasets)),
    }
    for name, by in {"overall": None, "by_difficulty": "difficulty", "by_balance": "balance"}.items():
        if by != "difficulty" or study.raters:
            table = wrapper_study.mean_auc_table(study.runs, datasets, by)
            tables[name] = table, wrapper_study.printed_mean_auc(name, table)
    if study.raters:
        tables["difficulty"] = study.difficulty, None
    if study.plain_svm:
        methods = proteomic_study.methods_table(study, study.plain_svm)
        tables["methods"] = methods, proteomic_study.printed_methods(methods)
    tables["headline"], tables["signatures"] = (
        (headline.headline_table(study), None),
        (headline.signatures_table(study), None),
    )
    tables["stability"] = headline.stability_table(study), None
    if len(study.datasets) > 1 and len(study.wrappers) > 2:
        tables["friedman"] = headline.friedman_table(study.runs, study.wrappers), None
    return tables
