"""Data that several test modules use."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldsift import read_dataset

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
