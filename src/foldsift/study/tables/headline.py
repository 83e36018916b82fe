"""The headline, signature and stability tables."""

import numpy as np
import pandas as pd

from foldsift.study.design import Design
from foldsift.study.outcome import Outcome
from foldsift.study.stats.permutation import p_value
from foldsift.study.stats.stability import mean_jaccard, nogueira_index

ESTIMATE = ("selector", "learner", "auc", "auc_low", "auc_high")


def headline_table(outcomes: dict[str, Outcome]) -> pd.DataFrame:
    rows = []
    for dataset, outcome in outcomes.items():
        best = outcome.headline["best"]
        p = p_value(best["uncorrected_auc"], outcome.null) if outcome.null else np.nan
        rows.append({"dataset": dataset, **{key: best[key] for key in ESTIMATE}, "p_value": p})
    return pd.DataFrame(rows)


def signatures_table(outcomes: dict[str, Outcome]) -> pd.DataFrame:
    rows = []
    for dataset, outcome in outcomes.items():
        best, small = outcome.headline["best"], outcome.headline["signature"]
        figures = {"features": outcome.signature["size"], "cost": best["uncorrected_auc"] - small["uncorrected_auc"]}
        rows.append({"dataset": dataset, **{key: small[key] for key in ESTIMATE}, **figures})
    return pd.DataFrame(rows)


def stability_table(design: Design, outcomes: dict[str, Outcome]) -> pd.DataFrame:
    rows = []
    for dataset, outcome in outcomes.items():
        for selector in design.selecting:
            chosen = outcome.chosen(selector)
            size = np.mean([len(columns) for columns in chosen])
            rows.append(
                (dataset, selector, size, nogueira_index(chosen, outcome.facts["features"]), mean_jaccard(chosen))
            )
    return pd.DataFrame(rows, columns=["dataset", "selector", "features", "nogueira", "jaccard"])
