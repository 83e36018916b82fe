"""Data that several test modules use."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldsift import read_dataset, run_study

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
KINDS = ["continuous", "integer", "binary", "sparse", "heavy-tailed"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the datasets that cannot be embedded")


@cache
def embedded(name):
    return read_dataset(ROOT / f"resources/{name}.csv.xz")


def oracle(name):
    return pd.read_csv(ROOT / f"tests/oracle/{name}.csv")


def base(seed=0, n=40, p=30, shift=3.0):
    """Cases and controls in turn; the second feature, g1, is raised in cases."""
    X, y = np.random.default_rng(seed).normal(size=(n, p)), np.arange(n) % 2
    X[:, 1] += shift * y
    return X, y


def base_frame(*args, **kwargs):
    X, y = base(*args, **kwargs)
    frame = pd.DataFrame(X.round(6), columns=[f"g{j}" for j in range(X.shape[1])])
    frame.insert(0, "class", np.where(y, "case", "control"))
    frame.insert(0, "sample", [f"s{i}" for i in range(len(y))])
    return frame


def abundances(seed=0, n=60, p=120, shift=1.5, blanks=False, clinical=False):
    """Intensities, with each sample on a scale of its own. The logs of g0 to g7 rise and fall in turn in cases."""
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    logs = np.random.default_rng(99).normal(7, 2, p) + rng.normal(0, 0.5, (n, p)) + rng.normal(0, 0.2, (n, 1))
    logs[:, :8] += 0.5 * shift * (y[:, None] - 0.5) * np.tile([1, -1], 4)
    X = np.exp(logs).round(3)
    if blanks:
        X[:, :40][rng.random((n, 40)) < 0.05] = np.nan
    about = {"sample": [f"s{seed}_{i}" for i in range(n)], "class": np.where(y, "case", "control")}
    if clinical:
        about["age"] = np.where(np.arange(n) % 17 == 3, np.nan, rng.normal(60 + 8 * y, 8).round())
        about["sex"] = np.where(np.arange(n) % 19 == 5, None, rng.choice(["F", "M"], n))
    return pd.DataFrame(about | {f"g{j}": column for j, column in enumerate(X.T)})


def quick_study(frame, options=None, **settings):
    """The panel on one repeat. `options` are the reader's."""
    usual = {"selectors": ["panel"], "learners": ["lda"], "difficulty": False, "outer": {"repeats": 1}, "cores": 1}
    return run_study(read_dataset(frame, **options or {}), **usual | settings)


def awkward(kind, seed, n=36, p=21, separable=False):
    """Weak signal with a constant, a nearly constant, a duplicate and perhaps a separating column."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    y = rng.permutation(np.arange(n) % 5 < 2).astype(int)
    X = rng.normal(size=(n, p)) + 0.6 * y[:, None] * rng.random(p)
    X = {
        "continuous": X,
        "integer": np.rint(2 * X),
        "binary": (X > 0.2) * 1.0,
        "sparse": np.maximum(X - 0.8, 0),
        "heavy-tailed": np.exp(3 * X),
    }[kind]
    X[:, 0], X[:, 3], X[:, -1] = 7, np.arange(n) == 4, X[:, 5]
    if separable:
        X[:, 8] = y + rng.random(n) / 2
    return X, y
