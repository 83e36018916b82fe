"""The tables of what was concluded about each dataset."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from foldsift.study.design import Design
from foldsift.study.outcome import Outcome
from foldsift.study.procedure import Record
from foldsift.study.stats.permutation import p_value
from foldsift.study.stats.stability import mean_jaccard, nogueira_index

ESTIMATE = ("selector", "learner", "auc", "auc_low", "auc_high")
LEVEL, SIGNAL, NO_EVIDENCE, CONFOUNDED = 0.05, "signal", "no evidence", "confounded"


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
        best, small, signature = outcome.headline["best"], outcome.headline["signature"], outcome.signature
        p = (
            p_value(best["uncorrected_auc"], outcome.null)
            if has_full_test(outcome)
            else signature["quick_test"]["p_value"]
        )
        has_signal = small["auc_low"] > 0.5 or (p is not None and p <= LEVEL)
        figures = {
            "features": signature["size"],
            "cost": best["auc"] - small["auc"],
            "verdict": CONFOUNDED if signature["confounder"] else SIGNAL if has_signal else NO_EVIDENCE,
            "p_value": np.nan if p is None else p,
            **{key: signature["cutoffs"][0][key] for key in ("cutoff", "sensitivity", "specificity")},
            "confounder": signature["confounder"],
        }
        rows.append({"dataset": dataset, **{key: small[key] for key in ESTIMATE}, **figures})
    return pd.DataFrame(rows)


def has_full_test(outcome: Outcome) -> bool:
    """Whether the whole study was repeated on enough shuffles to reach the level."""
    return 1 / (len(outcome.null) + 1) <= LEVEL


def stacked(outcomes: dict[str, Outcome], rows_of: Callable[[Outcome], list[Record]], *columns: str) -> pd.DataFrame:
    """Rows that the outcomes hold already. `columns` are there even if no row has them."""
    table = pd.DataFrame([{"dataset": name, **row} for name, outcome in outcomes.items() for row in rows_of(outcome)])
    return table.reindex(columns=[*dict.fromkeys(["dataset", *table.columns, *columns])])


def comparisons(outcome: Outcome) -> list[Record]:
    keys = (*ESTIMATE, "gain", "gain_low", "gain_high")
    rivals = {"all features": outcome.headline["all_features"], "t-test": outcome.headline["t_test"]}
    return [{"rival": name} | {key: found[key] for key in keys} for name, found in rivals.items() if found]


def classes_by_batch(outcome: Outcome) -> list[Record]:
    """With the held-out calls at the one cut-off, which may not suit every batch."""
    samples, rows = pd.DataFrame(outcome.signature["samples"]), []
    right = 1 - samples["times_wrong"] / len(outcome.headline["scores"])
    is_positive = samples["class"] == outcome.facts["positive"]
    for name, (negative, positive) in outcome.facts["batches"].items():
        here = samples["batch"] == name
        rates = {"sensitivity": right[here & is_positive].mean(), "specificity": right[here & ~is_positive].mean()}
        rows.append({"batch": name, "negative": negative, "positive": positive, **rates})
    return rows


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
