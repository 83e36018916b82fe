"""CPU time per candidate of GreedyWrapper, WEKA's stock wrapper and scikit-learn's, in one run.

Sizes 1-4 time a whole `fit` with max_features=4, set-up included. Sizes 10 and 30 time that one step.
WEKA extends the same subsets. A size that the search never reaches is left out.
"""

import statistics
from pathlib import Path

import numpy as np
from bench import Bench, cpu_seconds
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from weka import weka

from foldsift import KNN, GreedyWrapper, Logistic, NaiveBayes, read_dataset
from foldsift.core.dataset import Dataset
from foldsift.core.splits import stratified_splits

DATASETS = ("colon", "prostate", "dlbcl_nih", "nki_280_5y")
LEARNERS = {
    "bayes": (NaiveBayes(), GaussianNB()),
    "knn": (KNN(), KNeighborsClassifier(weights="distance")),
    "logistic": (Logistic(), LogisticRegression(C=5e7)),
}


def step_cost(learner: object, data: Dataset, search: GreedyWrapper, size: int) -> float:
    """Microseconds per candidate of the step that follows the search's first size - 1 features."""
    race = learner.race(data.X, data.y, stratified_splits(data.y, None, 5, 0))
    is_candidate = np.ptp(data.X, axis=0) > 0
    for feature in search.order_[: size - 1]:
        race.add(feature)
        is_candidate[feature] = False
    errors = round((1 - search.merits_[size - 2]) * 2 * data.y.sum() * (1 - data.y).sum())
    return cpu_seconds(lambda: race.errors(is_candidate, errors - 1), 3) / is_candidate.sum() * 1e6


def scikit_learn_cost(peer: object, data: Dataset) -> float:
    selector = SequentialFeatureSelector(peer, n_features_to_select=4, scoring="roc_auc")
    return cpu_seconds(lambda: selector.fit(data.X[:, :12], data.y), 1) / (12 + 11 + 10 + 9) * 1e6


def compare(table: Path) -> list[float]:
    data, ratios = read_dataset(table), []

    def show(name: str, sizes: object, ours: float, stock: float, bare: float, other: str = "") -> None:
        figures = f"{ours:.2f} | {stock:,.0f} | **{stock / ours:,.0f}x** | {bare:,.0f} | {bare / ours:,.0f}x"
        print(f"| {table.name.partition('.')[0]} | {name} | {sizes} | {figures} | {other} |", flush=True)

    with weka(table) as weka_cost:
        for name, (learner, peer) in LEARNERS.items():
            search, short = GreedyWrapper(learner).fit(data.X, data.y), GreedyWrapper(learner, max_features=4)
            ours = cpu_seconds(lambda short=short: short.fit(data.X, data.y), 9) / short.n_candidates_ * 1e6
            steps = round(short.n_candidates_ / len(data.features))
            stock, bare = np.mean([weka_cost(name, search.order_[:size], 500) for size in range(steps)], axis=0)
            show(name, f"1-{steps}", ours, stock, bare, f"{scikit_learn_cost(peer, data):,.0f}")
            ratios.append(stock / ours)
            for size in (10, 30):
                if len(search.order_) >= size - 1 and search.merits_[size - 2] < 1:
                    show(
                        name,
                        size,
                        step_cost(learner, data, search, size),
                        *weka_cost(name, search.order_[: size - 1], 100),
                    )
    return ratios


def against_weka(bench: Bench) -> None:
    print("| Dataset | Learner | Size | foldsift | WEKA | Ratio | WEKA, bare | Ratio | scikit-learn |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    found = [ratio for name in DATASETS for ratio in compare(bench.table(name))]
    print(f"\nAt sizes 1-4: least {min(found):.0f}x, geometric mean {statistics.geometric_mean(found):.0f}x")
