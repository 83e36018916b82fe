"""Held-out AUC of panels of 3, 5 and 10 features, beside other selectors with the same folds and preparation.

Usage: uv run --with abess python scripts/compare_selectors.py TABLE...

foldsift does not depend on abess. "pooled" is foldsift's AUC, and "fold mean" the mean of the folds' own AUCs.
"""

import sys
from collections import defaultdict

import numpy as np
import pandas as pd
from abess import LogisticRegression
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from foldsift import Panel, read_dataset
from foldsift.core.scaling import standardised
from foldsift.methods.selectors.ttest import t_sizes
from foldsift.study.design import Design
from foldsift.study.nested import folds_of
from foldsift.study.scores import gather

SIZES = (3, 5, 10)
SETTINGS = {"selectors": ["all"], "learners": ["lda", "ridge"], "outer": {"repeats": 2}}


def mrmr(X: NDArray, y: NDArray, size: int) -> NDArray:
    """The quotient form: a feature's F statistic over its mean absolute correlation with those chosen."""
    Z, relevance = standardised(X)[0], np.maximum(t_sizes(X, y), 0) ** 2
    order, redundancy = [int(relevance.argmax())], np.zeros(X.shape[1])
    while len(order) < size:
        redundancy += np.maximum(np.abs(Z[:, order[-1]] @ Z) / len(Z), 0.001)
        merit = relevance / redundancy
        merit[order] = -1
        order.append(int(merit.argmax()))
    return np.array(order)


def best_subset(X: NDArray, y: NDArray, size: int) -> NDArray:
    varying = np.flatnonzero(np.ptp(X, axis=0))
    return varying[np.flatnonzero(LogisticRegression(support_size=[size]).fit(X[:, varying], y).coef_)]


def selections(X: NDArray, y: NDArray) -> dict[tuple[str, int], NDArray]:
    orders = {
        "panel": Panel(SIZES[-1]).fit(X, y).order_,
        "mRMR": mrmr(X, y, SIZES[-1]),
        "ttest": np.argsort(-t_sizes(X, y), kind="stable"),
    }
    found = {(name, size): order[:size] for name, order in orders.items() for size in SIZES}
    return found | {("abess", size): best_subset(X, y, size) for size in SIZES}


def aucs_of(table: str) -> list[dict[str, object]]:
    data, design = read_dataset(table), Design.from_settings(SETTINGS)
    evaluations = defaultdict(list)
    for make in folds_of(data, design):
        fold = make()
        chosen = {key: {"columns": [found]} for key, found in selections(fold.training.X, fold.training.y).items()}
        for (selector, size), selection in (chosen | {("all", "all"): None}).items():
            for learner, spec in design.learners.items():
                evaluations[learner, selector, size].append(fold.evaluate(spec, selection))
    return [
        {"dataset": data.name, "learner": learner, "selector": selector, "size": size}
        | {"pooled": (method := gather(folds)).auc, "fold mean": method.fold_aucs().mean()}
        for (learner, selector, size), folds in evaluations.items()
    ]


if __name__ == "__main__":
    threadpool_limits(1)
    aucs = pd.DataFrame([row for table in sys.argv[1:] for row in aucs_of(table)])
    largest = aucs[(aucs["learner"] == "lda") & aucs["size"].isin([SIZES[-1], "all"])]
    print(largest.pivot(index="dataset", columns="selector", values="pooled").round(3).to_string(), end="\n\n")
    means = aucs.groupby(["learner", "selector", "size"], sort=False)[["pooled", "fold mean"]].mean()
    print(means.round(4).to_string())
