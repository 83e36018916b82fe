"""The final features, each with its direction, how often the folds chose it, and its substitutes."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldsift.core.scaling import standardised
from foldsift.methods.discriminant import nuisance_basis, residual
from foldsift.study.procedure import Selection, Training, ranked

STRONG_CORRELATION, MOST_SUBSTITUTES, MOST_EXAMINED = 0.8, 10, 200


def signature_table(
    training: Training, selection: Selection, in_folds: list[set[int]], weights: dict[str, float]
) -> pd.DataFrame:
    """`in_folds` are the outer folds' selections. Means are of the values as read, and the rest of prepared ones."""
    data, X = training.data, training.X
    chosen = ranked([np.arange(X.shape[1])] if selection.subsets is None else selection.subsets)
    as_read = [np.ma.masked_invalid(data.X[np.ix_(data.y == code, chosen)]) for code in (0, 1)]
    basis = nuisance_basis(len(X), training.batches)
    directions = {1: f"higher in {data.positive}", -1: f"lower in {data.positive}", 0: "no change"}
    detected = [
        np.ma.filled(values != 0 if training.preparation.cofactor else values == values, False) for values in as_read
    ]

    def named(columns: list[int]) -> str:
        rest = [f"and {len(columns) - MOST_SUBSTITUTES} more"] if len(columns) > MOST_SUBSTITUTES else []
        return ", ".join([data.features[column] for column in columns[:MOST_SUBSTITUTES]] + rest)

    ties = dict(zip(chosen, selection.trace.get("ties", ()), strict=False))
    correlated = _correlated(X, chosen)
    strengths = [list(correlated[column].values())[:MOST_SUBSTITUTES] for column in chosen]
    return pd.DataFrame({
        "feature": [data.features[column] for column in chosen],
        "name": [data.names[column] if data.names else "" for column in chosen],
        "direction": [directions[sign] for sign in np.sign((residual(data.y, basis) @ X[:, chosen]).round(9))],
        "weight": [weights.get(data.features[column], np.nan) * X[:, column].std() for column in chosen],
        "mean_negative": as_read[0].mean(axis=0).filled(np.nan),
        "mean_positive": as_read[1].mean(axis=0).filled(np.nan),
        "detected_negative": detected[0].mean(axis=0),
        "detected_positive": detected[1].mean(axis=0),
        "chosen_in_folds": [sum(column in fold for fold in in_folds) / len(in_folds) for column in chosen],
        "tied_with": [named(ties.get(column, [])) for column in chosen],
        "correlated_with": [named(list(correlated[column])) for column in chosen],
        "correlations": [", ".join(f"{r:.2f}" for r in found) for found in strengths],
        "position": np.array(chosen, int) + 1,
    })  # fmt: skip


def _correlated(X: NDArray, chosen: list[int]) -> dict[int, dict[int, float]]:
    """The features outside the signature that could stand in for each, the closest first."""
    Z, found = standardised(X)[0], {column: dict[int, float]() for column in chosen}
    for column, r in zip(chosen, (Z[:, chosen[:MOST_EXAMINED]].T @ Z / len(Z)).round(9), strict=False):
        r[chosen] = 0
        strong = np.flatnonzero(np.abs(r) >= STRONG_CORRELATION)
        found[column] = {int(other): float(r[other]) for other in strong[np.argsort(-np.abs(r[strong]), kind="stable")]}
    return found
