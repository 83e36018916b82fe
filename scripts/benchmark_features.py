"""Every feature through every interface, on synthetic data.

Usage: python scripts/benchmark_features.py python|scaling|commands
"""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from peers import cpu_seconds
from threadpoolctl import threadpool_limits

from foldsift.methods.building import build
from foldsift.methods.registry import LEARNERS, SELECTORS

ROOT = Path(__file__).resolve().parents[1]
WRAPPERS = ["greedy-bayes", "greedy-knn", "greedy-logistic"]


def simulate(n: int, p: int) -> tuple[np.ndarray, np.ndarray]:
    X, y = np.random.default_rng(n + p).normal(size=(n, p)), (np.arange(n) % 5 < 2).astype(int)
    X[:, :20] += 0.6 * y[:, None]
    return X, y


def python() -> None:
    sizes = simulate(80, 3000), simulate(250, 20_000)
    print("| `fit` | 80 x 3,000, s | 250 x 20,000, s | Memory / matrix |\n|---|--:|--:|--:|")
    for name, spec in (SELECTORS | LEARNERS).items():
        if name not in ("all", "greedy"):
            estimator = build(spec, 0).fit(*simulate(30, 30))
            small = cpu_seconds(partial(estimator.fit, *sizes[0]), 1)
            tracemalloc.start()
            large = cpu_seconds(partial(estimator.fit, *sizes[1]), 1)
            memory = tracemalloc.get_traced_memory()[1] / sizes[1][0].nbytes
            print(f"| `{name}` | {small:.3f} | {large:.2f} | {memory:.1f} |", flush=True)
            tracemalloc.stop()


def scaling() -> None:
    print(f"| Samples x features | {' | '.join(WRAPPERS)} |\n|---|--:|--:|--:|")
    searches = [build(SELECTORS[name] | {"max_features": 4}, 0).fit(*simulate(30, 30)) for name in WRAPPERS]
    for n, p in [(100, 5500), (100, 55_000), (100, 550_000), (250, 2000), (1000, 2000), (4000, 2000)]:
        X, y = simulate(n, p)
        cells = []
        for search in searches:
            tracemalloc.start()
            seconds = cpu_seconds(partial(search.fit, X, y), 1)
            cells.append(f"{seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / X.nbytes:.1f}x")
            tracemalloc.stop()
        print(f"| {n:,} x {p:,} | {' | '.join(cells)} |", flush=True)


def commands() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, size in (("small.csv", (80, 3000)), ("large.csv", (250, 20_000))):
            X, y = simulate(*size)
            pd.DataFrame(X.round(4)).add_prefix("g").assign(**{"class": y}).to_csv(folder / file)
        demo = f"snakemake -s {ROOT / 'Snakefile'}"
        steps = {
            "Demo, cold": f"{demo} --cores 2",
            "Demo, finished": f"{demo} --cores 2",
            "Demo, start-up and the report alone": f"rm results/report.html && {demo} --cores 2",
            "Demo, warm": f"rm -r results && {demo} --cores 2",
            "Demo, warm, one core": f"rm -r results && {demo} --cores 1",
            "`foldsift --help`": "foldsift --help",
            "`foldsift inspect`, large": "foldsift inspect large.csv",
            "`foldsift run`, small": "foldsift run small.csv --out mine --cores 2",
            "Two permutations more": "foldsift run small.csv --out mine --cores 2 --permutations 2",
            "`foldsift predict`, large": "foldsift predict mine/small/model.json large.csv",
        }
        print("| Command | Seconds | Kernels compiled |\n|---|--:|--:|")
        for title, command in steps.items():
            before, start = len(list(folder.rglob("*.nbc"))), time.perf_counter()
            environment = os.environ | {"FOLDSIFT_CACHE": str(folder / "cache")}
            subprocess.run(command, shell=True, cwd=folder, env=environment, check=True, capture_output=True)
            seconds = time.perf_counter() - start
            print(f"| {title} | {seconds:.1f} | {len(list(folder.rglob('*.nbc'))) - before} |", flush=True)


if __name__ == "__main__":
    threadpool_limits(1)
    {"python": python, "scaling": scaling, "commands": commands}[sys.argv[1]]()
