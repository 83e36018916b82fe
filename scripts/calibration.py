"""How the headline AUC, its interval and the permutation test behave on simulated data.

Usage: python scripts/calibration.py [DATASETS]

Each dataset has 60 samples and 500 features, and nine methods compete. The true AUC is that of the chosen method,
fitted on all 60 samples and scored on 4,000 new ones.
"""

import sys
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from foldsift.core.dataset import Dataset
from foldsift.core.metrics import auc, mean_auc
from foldsift.methods.registry import LEARNERS, SELECTORS
from foldsift.study.design import Design
from foldsift.study.nested import run_folds
from foldsift.study.procedure import Training
from foldsift.study.stats.bootstrap import Bootstrap
from foldsift.study.stats.permutation import p_value, shuffled_labels

GRID = {"selectors": ["greedy-bayes", "greedy-knn", "ttest"], "learners": ["bayes", "knn", "ridge"]}


def nested_scores(data: Dataset, **settings: object) -> dict[tuple[str, str], np.ndarray]:
    methods = run_folds(data, Design.from_settings(GRID | settings)).held_out
    return {pair: method.scores for pair, method in methods.items()}


def simulate(rng: np.random.Generator, n: int, shift: float) -> Dataset:
    """Ten features are raised by `shift` in the cases, which are 40% of the samples."""
    X, y = rng.normal(size=(n, 500)), (np.arange(n) % 5 < 2).astype(int)
    X[:, :10] += shift * y[:, None]
    return Dataset(X, y, np.arange(n), [""] * n, [""] * 500, ("control", "case"))


def headline_trial(seed: int, shift: float, repeats: int = 4) -> tuple[float, float, float, bool]:
    """The uncorrected, corrected and true AUC, and whether the interval covers the truth."""
    rng = np.random.default_rng([seed, round(100 * shift)])
    data, new = simulate(rng, 60, shift), simulate(rng, 4000, shift)
    scores = nested_scores(data, outer={"repeats": repeats, "folds": 5}, seed=seed)
    selector, learner = max(scores, key=lambda pair: mean_auc(data.y, scores[pair]))
    estimate = Bootstrap(data.y, data.groups, list(scores.values()), seed).best_of(list(range(len(scores))))
    training = Training(data, np.arange(60), seed)
    fitted = training.fit(LEARNERS[learner], training.select(SELECTORS[selector]))
    truth = auc(new.y, fitted.predict(new.X).scores) if shift else 0.5
    return mean_auc(data.y, scores[selector, learner]), estimate.auc, truth, estimate.low <= truth <= estimate.high


def permutation_trial(seed: int, shift: float) -> float:
    """The p-value from 19 permutations of one run of three folds."""
    data = simulate(np.random.default_rng([seed, 1]), 60, shift)

    def best(y: np.ndarray) -> float:
        scores = nested_scores(replace(data, y=y), outer={"repeats": 1, "folds": 3}, seed=seed)
        return max(mean_auc(y, method) for method in scores.values())

    return p_value(best(data.y), [best(shuffled_labels(data.y, data.groups, 100 * seed + i)) for i in range(19)])


if __name__ == "__main__":
    threadpool_limits(1)
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
    print("| Shift | Best AUC, uncorrected | Headline AUC | True AUC | Interval covers it |\n|--:|--:|--:|--:|--:|")
    for shift in (0, 0.6, 1.0, 1.5):
        figures = np.mean([headline_trial(seed, shift) for seed in seeds], axis=0)
        print("| {} | {:.3f} | {:.3f} | {:.3f} | {:.1%} |".format(shift, *figures), flush=True)
    print(f"\nOn null data p <= 0.05 in {np.mean([permutation_trial(seed, 0) <= 0.05 for seed in seeds]):.1%}")
