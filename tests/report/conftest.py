"""The studies whose reports are tested."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import foldsift
from tests.report.names import DATASET, LONG, NAMES
from tests.samples import base_frame
from tests.workflow.harness import run, write_study

QUICK = {"learners": ["lda"], "difficulty": False, "outer": {"repeats": 2, "folds": 4}}


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Several datasets, with permutations: awkward names on data with signal, noise, and spectra."""
    folder, frame = tmp_path_factory.mktemp("report"), base_frame().assign(g9=0)
    frame.iloc[1::2, 2:7] += 2
    frame.loc[0, "g8"] = np.nan
    frame = frame.rename(columns={f"g{i}": name for i, name in enumerate(NAMES)})
    frame = frame.replace({"case": "<b>$a$", "control": "=2+2", "s0": "=cmd"})
    base_frame(p=80, shift=0).to_csv(folder / "noise.csv", index=False)
    settings = {
        "datasets": {DATASET: {"path": "base.csv"}, "=1+1": {"path": "noise.csv"}},
        "selectors": ["greedy-knn", "greedy-logistic", "greedy-bayes", "ttest", "ensemble", "all"],
        "learners": ["bayes", {"name": "_svm&", "use": "svm"}],
        "signature": {"selector": "ttest"},
        "difficulty": True,
        "permutations": 2,
        "seed": 7,
    }
    run(write_study(folder, frame, **settings))
    return folder


def cohort(seed, features, n=80):
    """Intensities from two sites. The first four features are markers, and ten more follow the first."""
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    logs = rng.normal(size=(n, len(features)))
    logs[:, :4] += 1.3 * y[:, None]
    logs[:, 4:14] = logs[:, [0]] + rng.normal(0, 0.3, (n, 10))
    frame = pd.DataFrame(np.exp(logs + np.linspace(3, 9, len(features))), columns=features)
    frame.insert(0, "sample", [f"{LONG}{seed}{i:03}" for i in rng.permutation(n)])
    frame.insert(1, "class", np.array(["control", f"腫瘍 {LONG}"])[y])
    frame.insert(2, "site", np.array(["Αθήνα", LONG])[np.arange(n) // 2 % 2])
    frame.insert(3, "age", rng.integers(40, 80, n))
    return frame


def reported(folder, frame, name, **settings):
    results = foldsift.run_study(replace(foldsift.read_dataset(frame), name=name), **QUICK | settings)
    results.write_report(folder / "report.html")
    return results, folder / "report.html"


@pytest.fixture(scope="session")
def single(tmp_path_factory):
    """All that one study can have, under long names."""
    features = [f"{LONG}{'遺伝子' * (i % 2)}{i}" for i in range(70)]
    settings = {"selectors": ["panel", "ttest", "all"], "covariates": ["age"], "validation": cohort(2, features, 40)}
    return reported(tmp_path_factory.mktemp("single"), cohort(1, features), LONG, **settings)


@pytest.fixture(scope="session")
def confounded(tmp_path_factory):
    frame = base_frame(shift=3).assign(plate=lambda frame: frame["class"].map({"case": "A", "control": "B"}))
    return reported(tmp_path_factory.mktemp("confounded"), frame, "plates", selectors=["panel-2"])


@pytest.fixture(scope="session")
def spectra(tmp_path_factory):
    frame = base_frame(p=80, shift=3).rename(columns={f"g{i}": f"{1000.5 + i}" for i in range(80)})
    return reported(tmp_path_factory.mktemp("spectra"), frame, "serum", selectors=["panel-30"])
