"""The final features, each with its direction, how often the folds chose it, and its substitutes."""

from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.scaling import standardised
from foldsift.study.procedure import Selection

STRONG_CORRELATION, MOST_SUBSTITUTES, MOST_EXAMINED = 0.8, 10, 200


def signature_table(data: Dataset, X: NDArray, selection: Selection, in_folds: list[set[int]]) -> pd.DataFrame:
    """`X` is the imputed matrix. `in_folds` are the outer folds' selections."""
    subsets = [np.arange(X.shape[1])] if selection.subsets is None else selection.subsets
    chosen = [column for column, _ in Counter(np.concatenate(subsets).tolist()).most_common()]
    means = [X[np.ix_(data.y == code, chosen)].mean(axis=0) for code in (0, 1)]
    directions = {1: f"higher in {data.positive}", -1: f"lower in {data.positive}", 0: "no change"}

    def named(columns: list[int]) -> str:
        rest = [f"and {len(columns) - MOST_SUBSTITUTES} more"] if len(columns) > MOST_SUBSTITUTES else []
        return ", ".join([data.features[column] for column in columns[:MOST_SUBSTITUTES]] + rest)

    ties = dict(zip(chosen, selection.trace.get("ties", ()), strict=False))
    correlated = _correlated(X, chosen[:MOST_EXAMINED])
    return pd.DataFrame({
        "feature": [data.features[column] for column in chosen],
        "name": [data.names[column] if data.names else "" for column in chosen],
        "direction": [directions[sign] for sign in np.sign(means[1] - means[0])],
        "mean_negative": means[0],
        "mean_positive": means[1],
        "chosen_in_folds": [sum(column in fold for fold in in_folds) / len(in_folds) for column in chosen],
        "tied_with": [named(ties.get(column, [])) for column in chosen],
        "correlated_with": [named(correlated.get(column, [])) for column in chosen],
        "position": [column + 1 for column in chosen],
    })  # fmt: skip


def _correlated(X: NDArray, chosen: list[int]) -> dict[int, list[int]]:
    Z, found = standardised(X)[0], {}
    for column, sizes in zip(chosen, np.abs(Z[:, chosen].T @ Z / len(Z)).round(9), strict=True):
        sizes[column] = 0
        strong = np.flatnonzero(sizes >= STRONG_CORRELATION)
        found[column] = strong[np.argsort(-sizes[strong], kind="stable")].tolist()
    return found
