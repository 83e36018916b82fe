"""A study of the paper's size through Snakemake on two cores, beside the baseline and an estimate for WEKA.

The nine datasets are synthetic, with the paper's shapes. WEKA's time is its measured cost per candidate at each
dataset's shape and subset sizes, times the candidates of our searches. Its difficulty runs are not charged to it.
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from bench import OURS, ROOT, Bench, header, row
from scipy.special import ndtri
from weka import WEKA_NAMES, weka


def dataset_like(n: int, p: int, minority: int, average_auc: float) -> tuple[np.ndarray, np.ndarray]:
    """Twenty modules of correlated genes. One follows the class, a little better than the AUC wanted."""
    rng = np.random.default_rng(p)
    y, factors = rng.permutation(n) < minority, rng.normal(size=(n, 20))
    factors[:, 0] = (factors[:, 0] - np.where(y, factors[y, 0].mean(), factors[~y, 0].mean())) + y * 1.95 * ndtri(
        average_auc
    )
    return factors[:, rng.integers(20, size=p)] * rng.normal(0, 0.7, p) + rng.normal(8, 1, (n, p)), y


def weka_seconds(folder: Path, name: str, n_features: int) -> float:
    """WEKA is timed on the samples of one outer training set."""
    held_out = set(json.loads((folder / f"results/{name}/splits/r1f1.json").read_text())["rows"])
    with (folder / f"{name}.csv").open() as table, (folder / "training.csv").open("w") as training:
        training.writelines(line for number, line in enumerate(table, -1) if number not in held_out)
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


def study(bench: Bench) -> None:
    paper = pd.read_csv(ROOT / "tests/paper/table1.tsv", sep="\t", index_col="dataset")
    for name, facts in paper.iterrows():
        bench.written(name, *dataset_like(facts.samples, facts.attributes - 1, facts.minority, facts.average_auc))
    config = {"datasets": {name: {"path": f"{name}.csv"} for name in paper.index}, "outer": {"repeats": bench.repeats}}
    (bench.scratch / "study.yaml").write_text(json.dumps(config))

    ours, theirs = (
        bench.run(venv, f"foldsift run --configfile study.yaml --out {out} --cores 2")
        for venv, out in ((OURS, "results"), (bench.baseline, "baseline"))
    )
    peer = sum(weka_seconds(bench.scratch, name, facts.attributes - 1) for name, facts in paper.iterrows())
    header("Repeats", "Seconds", "Peak, GB", "Baseline, s", "Share", "WEKA, CPU hours", "Ratio on two cores")
    row(
        bench.repeats, f"{ours.wall:.0f}", f"{ours.gigabytes:.1f}", f"{theirs.wall:.0f}",
        f"**{ours.wall / theirs.wall:.2f}**", f"{peer / 3600:.0f}", f"{peer / 2 / ours.wall:.0f}x",
    )  # fmt: skip
    rated = pd.read_csv(bench.scratch / "results/tables/datasets.tsv", sep="\t", index_col="dataset")["average_auc"]
    gaps = paper["average_auc"] - rated
    print(f"\nThe average AUCs are {gaps.min():.2f} to {gaps.max():.2f} below the paper's.")
