"""The headline, signature, stability and Friedman tables, and the answer they give in words."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import friedmanchisquare

from foldsift.stats.permutation import p_value
from foldsift.stats.stability import mean_jaccard, nogueira_index
from foldsift.summary.study import Study

ESTIMATE = ("selector", "learner", "auc", "auc_low", "auc_high")
LEVEL = 0.05


def headline_table(study: Study) -> pd.DataFrame:
    rows = []
    for dataset in study.datasets:
        best, null = study.headline(dataset)["best"], study.null(dataset)
        p = p_value(best["uncorrected_auc"], null) if null else np.nan
        rows.append({"dataset": dataset, **{key: best[key] for key in ESTIMATE}, "p_value": p})
    return pd.DataFrame(rows)


def signatures_table(study: Study) -> pd.DataFrame:
    rows = []
    for dataset in study.datasets:
        best, small = (study.headline(dataset)[key] for key in ("best", "signature"))
        figures = {
            "features": study.signature(dataset)["size"],
            "cost": best["uncorrected_auc"] - small["uncorrected_auc"],
        }
        rows.append({"dataset": dataset, **{key: small[key] for key in ESTIMATE}, **figures})
    return pd.DataFrame(rows)


def stability_table(study: Study) -> pd.DataFrame:
    rows = []
    for dataset in study.datasets:
        for selector in study.selecting:
            chosen, n_features = study.chosen(dataset, selector), study.description(dataset)["features"]
            size = np.mean([len(columns) for columns in chosen])
            rows.append((dataset, selector, size, nogueira_index(chosen, n_features), mean_jaccard(chosen)))
    return pd.DataFrame(rows, columns=["dataset", "selector", "features", "nogueira", "jaccard"])


def friedman_table(runs: pd.DataFrame, wrappers: list[str]) -> pd.DataFrame:
    """Datasets are the blocks. One test for the mean over the outside learners, and one for each."""
    tables = []
    for learner, part in [("(mean)", runs), *runs.groupby("learner", sort=False)]:
        aucs = part.pivot_table("auc", "dataset", "selector")[wrappers].round(12)
        differ = (aucs.nunique(axis=1) > 1).any()
        statistic, p = friedmanchisquare(*aucs.to_numpy().T) if differ else (0.0, 1.0)
        ranks = aucs.rank(axis=1, ascending=False).mean().to_numpy()
        tables.append(
            pd.DataFrame(
                {"learner": learner, "selector": wrappers, "mean_rank": ranks, "statistic": statistic, "p_value": p}
            )
        )
    return pd.concat(tables)


def has_signal(headline: dict[str, Any], n_permutations: int) -> bool:
    """By the permutation test if it has enough permutations to reach the level, and else by the interval."""
    return headline["p_value"] <= LEVEL if 1 / (n_permutations + 1) <= LEVEL else headline["auc_low"] > 0.5


def interval(estimate: dict[str, Any]) -> str:
    return f"{estimate['auc']:.2f} (95% interval {estimate['auc_low']:.2f} to {estimate['auc_high']:.2f})"


def in_brief(study: Study, headline: dict[str, Any], signature: dict[str, Any]) -> str:
    """Two lines for the terminal."""
    verdict = "signal" if has_signal(headline, study.permutations) else "no evidence of signal"
    p = f", p = {headline['p_value']:.3g}" if study.permutations else ""
    method = f"{headline['selector']} + {headline['learner']}"
    lead = f"{headline['dataset']}: {verdict}. AUC {interval(headline)}{p}, by {method}."
    small = f"{signature['features']:,} feature(s), by {signature['selector']} + {signature['learner']}"
    if (signature["selector"], signature["learner"]) != (headline["selector"], headline["learner"]):
        small += f", at a cost of {signature['cost']:.2f} in AUC"
    no_selection_won = "No selection beat using all features. " * (headline["selector"] not in study.selecting)
    return f"{lead}\n  {no_selection_won if study.selecting else ''}Signature: {small}."
