"""SVM-RFE against scikit-learn, in one run: CPU time, and how far the rankings agree.

Usage: python scripts/benchmark_rfe.py single|shares TABLE.csv.xz...

`single` drops one feature a step. `shares` drops 20% to 70% of the remaining ones, where SVC is refitted in a loop.
"""

import sys
from pathlib import Path

import numpy as np
from peers import cpu_seconds
from sklearn.feature_selection import RFE
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from foldsift import SVMRFE, read_dataset
from foldsift.methods.selectors.elimination import Elimination
from foldsift.methods.selectors.runs import THRESHOLDS


def refit_svc(X: np.ndarray, y: np.ndarray, share: float) -> None:
    while X.shape[1] > 1:
        weights = np.abs(SVC(kernel="linear").fit(X, y).coef_[0])
        X = X.take(np.sort(weights.argsort()[max(1, int(share * X.shape[1])) :]), axis=1)


def show(name: str, step: object, ours: float, theirs: float, agreement: str = "") -> None:
    print(f"| {name} | {step} | {ours:.3f} | {theirs:.2f} | **{theirs / ours:.1f}x** | {agreement} |", flush=True)


def compare_six_chains(name: str, X: np.ndarray, y: np.ndarray) -> None:
    def ours() -> None:
        elimination = Elimination(X, y, C=1)
        for share in THRESHOLDS:
            elimination.chain(share)

    show(name, "all six", cpu_seconds(ours), cpu_seconds(lambda: [refit_svc(X, y, share) for share in THRESHOLDS], 3))


def compare(name: str, X: np.ndarray, y: np.ndarray, step: float) -> None:
    ours = SVMRFE(step=step, n_features_to_select=1).fit(X, y)
    our_time, agreement = cpu_seconds(lambda: ours.fit(X, y)), ""
    if step == 1:
        their_time = cpu_seconds(lambda: RFE(SVC(kernel="linear"), n_features_to_select=1).fit(X, y), 1)
        same = ours.ranking_ == RFE(SVC(kernel="linear", tol=1e-9), n_features_to_select=1).fit(X, y).ranking_
        agreement = f"{same[ours.ranking_ <= 20].sum()} of the top 20, {same.mean():.1%} of positions"
    else:
        their_time = cpu_seconds(lambda: refit_svc(X, y, step), 3)
    show(name, step, our_time, their_time, agreement)


if __name__ == "__main__":
    threadpool_limits(1)
    print("| Dataset | Step | foldsift, s | scikit-learn, s | Ratio | Same rank as at tolerance 1e-9 |")
    print("|---|--:|--:|--:|--:|---|")
    for table in map(Path, sys.argv[2:]):
        data = read_dataset(table)
        problem = table.name.partition(".")[0], np.ascontiguousarray(scale(data.X)), data.y
        compare(*problem, step=1 if sys.argv[1] == "single" else 0.2)
        if sys.argv[1] == "shares":
            compare_six_chains(*problem)
