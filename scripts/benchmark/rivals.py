"""The panel beside abess, and SVM-RFE beside scikit-learn, in CPU time."""

import statistics

import numpy as np
from bench import Bench, cpu_seconds, header, row
from sklearn.feature_selection import RFE
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from foldsift import SVMRFE, Panel, Prepare
from foldsift.methods.registry import PANEL_SIZES

FOR_SHARES = ("colon", "prostate", "dlbcl_nih", "nki_280_5y", "ovarian", "bild_breast_er", "pickrell_sex", "luo_autism")
FOR_SINGLE_STEPS = ("colon", "shipp_dlbcl_fl", "lung_1543genes")


def refit_svc(X: np.ndarray, y: np.ndarray, share: float) -> None:
    while X.shape[1] > 1:
        weights = np.abs(SVC(kernel="linear").fit(X, y).coef_[0])
        X = X.take(np.sort(weights.argsort()[max(1, int(share * X.shape[1])) :]), axis=1)


def panel_times(X: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """For all nine sizes, on prepared values."""
    from abess import LogisticRegression  # foldsift does not depend on it

    X = Prepare().fit_transform(X[:, np.ptp(X, axis=0) > 0])
    rival = LogisticRegression(support_size=list(PANEL_SIZES))
    return cpu_seconds(lambda: Panel(PANEL_SIZES[-1]).fit(X, y)), cpu_seconds(lambda: rival.fit(X, y), 3)


def share_times(X: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Dropping a fifth of the features a step."""
    X, ours = scale(X), SVMRFE(step=0.2, n_features_to_select=1)
    return cpu_seconds(lambda: ours.fit(X, y)), cpu_seconds(lambda: refit_svc(X, y, 0.2), 3)


def single_steps(X: np.ndarray, y: np.ndarray) -> list[str]:
    X, ours = scale(X), SVMRFE(step=1, n_features_to_select=1)
    now = cpu_seconds(lambda: ours.fit(X, y))
    theirs = cpu_seconds(lambda: RFE(SVC(kernel="linear"), n_features_to_select=1).fit(X, y), 1)
    same = ours.ranking_ == RFE(SVC(kernel="linear", tol=1e-9), n_features_to_select=1).fit(X, y).ranking_
    agreement = f"{same[ours.ranking_ <= 20].sum()} of the top 20, {same.mean():.1%} of positions"
    return [f"{now * 1e3:.0f}", f"**{theirs / now:.0f}x**", agreement]


def against_libraries(bench: Bench) -> None:
    header("Dataset", "Panel, ms", "abess", "SVM-RFE at 0.2, ms", "`SVC`")
    ratios = []
    for name in FOR_SHARES:
        X, y = bench.arrays(name)
        pairs = panel_times(X, y), share_times(X, y)
        ratios.append([theirs / ours for ours, theirs in pairs])
        row(
            f"{name}, {len(X)} x {X.shape[1]:,}",
            *(f"{ours * 1e3:.1f} | {theirs / ours:.1f}x" for ours, theirs in pairs),
        )
    row("Geometric mean", *(f" | **{statistics.geometric_mean(each):.1f}x**" for each in zip(*ratios, strict=True)))
    header("Dataset", "SVM-RFE at step 1, ms", "`RFE(SVC)`", "Same rank as at tolerance 1e-9")
    for name in FOR_SINGLE_STEPS:
        row(name, *single_steps(*bench.arrays(name)))
