"""Mean nested AUC of small signatures, with `ridge` outside, beside the SVM on all features.

Usage: python scripts/compare_selectors.py TABLE...    (2 x 5 folds, averaged over seeds 1 to 3)
"""

import sys
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from foldsift import read_dataset
from foldsift.metrics import mean_auc
from foldsift.nested import nested_scores
from foldsift.registry import LEARNERS, SELECTORS

GRIDS = {"ridge": ["greedy-bayes", "ttest", "consensus", "lasso"], "svm": ["all"]}


def aucs_of(table: Path) -> pd.Series:
    data, name, runs = read_dataset(table), table.name.partition(".")[0], []
    for learner, names in GRIDS.items():
        methods = {selector: SELECTORS[selector] for selector in names}, {learner: LEARNERS[learner]}, {}
        for seed in (1, 2, 3):
            scores = nested_scores(data, name, *methods, {"repeats": 2, "folds": 5}, seed)
            runs.append({selector: mean_auc(data.y, found) for (selector, _), found in scores.items()})
    return pd.DataFrame(runs).mean().rename(name)


if __name__ == "__main__":
    threadpool_limits(1)
    aucs = pd.DataFrame([aucs_of(Path(table)) for table in sys.argv[1:]])
    aucs.loc["mean"] = aucs.mean()
    print(aucs.round(3).to_string())
