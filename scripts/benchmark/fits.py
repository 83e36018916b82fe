"""One `fit` in Python, beside the baseline's. Both get the same arrays and folds, and one BLAS thread."""

import json
import tracemalloc
from functools import partial

import numpy as np
from bench import OURS, Bench, cpu_seconds, header, row, simulate, two_at_once

from foldsift import KNN, GreedyWrapper, Logistic, NaiveBayes

SEARCHES = {
    "greedy-bayes": "GreedyWrapper(NaiveBayes(), FOLDS)",
    "greedy-knn": "GreedyWrapper(KNN(), FOLDS)",
    "greedy-logistic": "GreedyWrapper(Logistic(), FOLDS)",
}
OTHERS = [
    "SVMRFE",
    "Ensemble",
    "TTest",
    "Lasso",
    "Consensus",
    "Logistic",
    "Ridge",
    "LinearSVM",
    "PlattSVM",
    "NaiveBayes",
    "KNN",
    "C45",
    "MLP",
]
TIMED = """
import json, statistics, sys, time, warnings, numpy as np
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits
from foldsift import *
warnings.simplefilter("ignore")
threadpool_limits(1)
(X, y), FOLDS, found = np.load(sys.argv[1]).values(), StratifiedKFold(5, shuffle=True, random_state=0), []
for code in sys.argv[3:]:
    estimator, times = eval(code).fit(np.random.default_rng(0).normal(size=(60, 200)), np.arange(60) % 2), []
    while sum(times) < 0.5:
        start = time.process_time()
        estimator.fit(X, y)
        times.append(time.process_time() - start)
    found.append([statistics.median(times), getattr(estimator, "order_", np.zeros(0)).tolist()])
json.dump(found, open(sys.argv[2], "w"))
"""


def beside_baseline(bench: Bench, X: np.ndarray, y: np.ndarray, estimators: list[str]) -> list[str]:
    """A cell for each estimator."""
    np.savez(bench.scratch / "arrays.npz", X, y)
    (bench.scratch / "timed.py").write_text(TIMED)
    listed, names = " ".join(f"'{code}'" for code in estimators), ["ours.json", "theirs.json"]
    two_at_once(bench.run, [OURS, bench.baseline], [f"python timed.py arrays.npz {name} {listed}" for name in names])
    ours, theirs = (json.loads((bench.scratch / name).read_text()) for name in names)
    return [
        f"{now:.3g} s, **{then / now:.1f}x**" + ", another answer" * (order != old_order)
        for (now, order), (then, old_order) in zip(ours, theirs, strict=True)
    ]


def long_fits(bench: Bench) -> None:
    """On 80% of the samples."""
    header("Dataset", "`greedy-logistic`", "`Logistic`", "`consensus`")
    for name in ("hatzis_breast", "qin_t2d", "dlbcl_nih"):
        X, y = bench.arrays(name)
        rows = np.sort(np.random.default_rng(0).permutation(len(y))[: int(0.8 * len(y))])
        cells = beside_baseline(bench, X[rows], y[rows], [SEARCHES["greedy-logistic"], "Logistic()", "Consensus()"])
        row(f"{name}, {len(rows)} x {X.shape[1]:,}", *cells)


def every_method(bench: Bench) -> None:
    datasets = {name: bench.arrays(name) for name in ("bild_breast_er", "jacobs_ibd_metabolome")}
    datasets["synthetic"] = simulate(400, 35_000)
    estimators = SEARCHES | {name: f"{name}()" for name in OTHERS}
    columns = [beside_baseline(bench, X, y, [*estimators.values()]) for X, y in datasets.values()]
    header("`fit`", *(f"{name}, {len(X)} x {X.shape[1]:,}" for name, (X, _) in datasets.items()))
    for name, *cells in zip(estimators, *columns, strict=True):
        row(f"`{name}`", *cells)


def growth(_: Bench) -> None:
    """Four steps of a search, with its peak memory over the matrix's."""
    header("Samples x features", *SEARCHES)
    searches = [GreedyWrapper(kind(), max_features=4).fit(*simulate(30, 300)) for kind in (NaiveBayes, KNN, Logistic)]
    for n, p in [(100, 5500), (100, 55_000), (100, 550_000), (250, 2000), (1000, 2000), (4000, 2000)]:
        (X, y), cells = simulate(n, p), []
        for search in searches:
            tracemalloc.start()
            seconds = cpu_seconds(partial(search.fit, X, y), 1)
            cells.append(f"{seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / X.nbytes:.1f}x")
            tracemalloc.stop()
        row(f"{n:,} x {p:,}", *cells)
