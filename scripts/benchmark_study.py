"""A study of the paper's size through Snakemake on two cores, beside an estimate for WEKA.

Usage: python scripts/benchmark_study.py FOLDER    (needs Java 17 and 1 GB of disk)

The nine datasets are synthetic, with the paper's shapes. WEKA's time is its measured cost per candidate at each
dataset's shape and subset sizes, times the candidates of our searches. Its difficulty runs are not charged to it.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from peers import WEKA_NAMES, weka
from scipy.special import ndtri

ROOT = Path(__file__).resolve().parents[1]
# Snakemake's own entry point, with a CPU clock around each kernel.
SNAKEMAKE = """
import atexit, sys, time
from foldsift.kernels import jit
spent, compiled = [], jit.kernel
def timed(function):
    kernel = compiled(function)
    def call(*arguments):
        start = time.thread_time()
        result = kernel(*arguments)
        spent.append(time.thread_time() - start)
        return result
    return call
jit.kernel = timed
atexit.register(lambda: print(f"CPU time inside kernels: {sum(spent) / time.process_time():.0%}"))
from snakemake.cli import main
main(sys.argv[1:])
"""


def write_dataset(path: Path, n: int, p: int, minority: int, average_auc: float) -> None:
    """Twenty modules of correlated genes. One follows the class, a little better than the AUC wanted."""
    rng = np.random.default_rng(p)
    y, factors = rng.permutation(n) < minority, rng.normal(size=(n, 20))
    factors[:, 0] = (factors[:, 0] - np.where(y, factors[y, 0].mean(), factors[~y, 0].mean())) + y * 1.95 * ndtri(
        average_auc
    )
    X = factors[:, rng.integers(20, size=p)] * rng.normal(0, 0.7, p) + rng.normal(8, 1, (n, p))
    with path.open("w") as file:
        file.write("sample,class," + ",".join(f"g{j}" for j in range(p)) + "\n")
        for i, row in enumerate(X.round(4)):
            file.write(f"s{i},{'ab'[int(y[i])]},{pl.Series(row).cast(str).str.join(',').item()}\n")


def weka_seconds(folder: Path, name: str, n_features: int) -> float:
    """WEKA is timed on the samples of one outer training set."""
    held_out = set(json.loads((folder / f"results/{name}/splits/r1f1.json").read_text())["rows"])
    with (folder / f"{name}.csv").open() as table, (folder / "training.csv").open("w") as training:
        training.writelines(line for row, line in enumerate(table, -1) if row not in held_out)
    total = 0.0
    with weka(folder / "training.csv", warm_up=40) as cost:
        for learner in WEKA_NAMES:
            records = [
                json.loads(path.read_text())
                for path in folder.glob(f"results/{name}/selections/*/greedy-{learner}.json")
            ]
            steps = Counter(step for record in records for step in range(round(record["candidates"] / n_features)))
            longest = max((record["columns"][0] for record in records), key=len)
            sizes = np.unique(np.linspace(0, max(steps), 4).round().astype(int))
            costs = [cost(learner, longest[:size], 20)[0] for size in sizes]
            total += sum(count * n_features * np.interp(step, sizes, costs) for step, count in steps.items()) / 1e6
    return total


if __name__ == "__main__":
    folder, paper = Path(sys.argv[1]), pd.read_csv(ROOT / "tests/paper/table1.tsv", sep="\t", index_col="dataset")
    folder.mkdir()
    for name, row in paper.iterrows():
        write_dataset(
            folder / f"{name}.csv", row["samples"], row["attributes"] - 1, row["minority"], row["average_auc"]
        )
    (folder / "study.yaml").write_text(
        json.dumps({"datasets": {name: {"path": f"{name}.csv"} for name in paper.index}})
    )

    start, options = time.perf_counter(), ["-s", str(ROOT / "Snakefile"), "--configfile", "study.yaml", "--cores", "2"]
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-c", SNAKEMAKE, *options], cwd=folder).pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit("The study failed.")
    print(f"{seconds:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} CPU s, peak memory {usage.ru_maxrss / 1e6:.2f} GB")
    rated = pd.read_csv(folder / "results/tables/datasets.tsv", sep="\t", index_col="dataset")["average_auc"]
    print(pd.DataFrame({"paper": paper["average_auc"], "synthetic": rated}).round(2), flush=True)

    peer = sum(weka_seconds(folder, name, row["attributes"] - 1) for name, row in paper.iterrows())
    print(f"WEKA: {peer / 3600:.0f} CPU hours, which on two cores is {peer / 2 / seconds:.0f}x as long")
