"""Mean nested AUC of small signatures, with `ridge` outside, beside the SVM on all features.

Usage: python scripts/compare_selectors.py TABLE...    (2 x 5 folds, averaged over seeds 1 to 3)
"""

import sys
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from foldsift import read_dataset
from foldsift.study.design import Design
from foldsift.study.nested import run_folds

GRIDS = {"ridge": ["greedy-bayes", "ttest", "consensus", "lasso"], "svm": ["all"]}


def aucs_of(table: Path) -> pd.Series:
    data, runs = read_dataset(table), []
    for learner, names in GRIDS.items():
        for seed in (1, 2, 3):
            settings = {"selectors": names, "learners": [learner], "outer": {"repeats": 2}, "seed": seed}
            methods = run_folds(data, Design.from_settings(settings)).held_out
            runs.append({selector: method.auc for (selector, _), method in methods.items()})
    return pd.DataFrame(runs).mean().rename(data.name)


if __name__ == "__main__":
    threadpool_limits(1)
    aucs = pd.DataFrame([aucs_of(Path(table)) for table in sys.argv[1:]])
    aucs.loc["mean"] = aucs.mean()
    print(aucs.round(3).to_string())
