"""How far the signature's verdict, interval, probability and cut-off can be trusted.

Usage: python scripts/calibration.py shifts               ten markers, from none to strong
       python scripts/calibration.py shuffled TABLE...    real values with shuffled labels
       python scripts/calibration.py artefacts            batch, depth and a covariate, without and with a marker

Each simulated dataset has 60 samples and 200 features. Its true figures are those of the final model on 4,000 new
samples.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from foldsift import read_dataset, run_study
from foldsift.core.dataset import Dataset
from foldsift.core.metrics import auc
from foldsift.report.notebook import StudyResults
from foldsift.study.stats.calibration import calibration_line
from foldsift.study.stats.permutation import shuffled_labels

SHIFTS, SPECIFICITY = (0, 0.6, 1.0, 1.5), 0.9
MARKER = 1.5  # SDs, in one feature


def as_dataset(X: NDArray, y: NDArray) -> Dataset:
    samples, features = [f"s{i}" for i in range(len(X))], [f"f{j}" for j in range(X.shape[1])]
    return Dataset(X, y, np.arange(len(X)), samples, features, ("control", "case"))


def simulate(rng: np.random.Generator, n: int, shift: float) -> Dataset:
    """Ten features are raised by `shift` in the cases, which are 40% of the samples."""
    X, y = rng.normal(size=(n, 200)), (np.arange(n) % 5 < 2).astype(int)
    X[:, :10] += shift * y[:, None]
    return as_dataset(X, y)


def panel_study(data: Dataset, **settings: object) -> StudyResults:
    """It has the signature and the verdict of a default run, whose other methods take no part in them."""
    return run_study(data, selectors=["panel"], learners=["lda"], difficulty=False, cores=1, **settings)


def judged(results: StudyResults, truth: float) -> dict[str, float]:
    found = results.tables["signatures"].iloc[0]
    return {
        "signal": found.verdict == "signal",
        "confounded": found.verdict == "confounded",
        "auc": found.auc,
        "true_auc": truth,
        "covered": found.auc_low <= truth <= found.auc_high,
        "width": found.auc_high - found.auc_low,
    }


def simulated_trial(seed: int, shift: float) -> dict[str, float]:
    rng = np.random.default_rng([seed, round(100 * shift)])
    data, new = simulate(rng, 60, shift), simulate(rng, 4000, shift)
    results = panel_study(data, seed=seed, signature={"specificity": SPECIFICITY})
    model = results.model
    values = new.X[:, [*map(new.features.index, model.needed)]]
    scores = model.committee.predict(model.preparation(values, slice(len(model.stored["features"])))).scores
    probabilities = model.calibration(scores)
    return judged(results, auc(new.y, scores) if shift else 0.5) | {
        "specificity": (probabilities[new.y == 0] <= model.stored["cutoff"]).mean(),
        "slope": calibration_line(new.y, probabilities).slope,
    }


def shuffled_trial(seed: int, data: Dataset) -> dict[str, float]:
    y = shuffled_labels(data.y, data.groups, seed, data.batches)
    return judged(panel_study(replace(data, y=y), seed=seed), 0.5)


def batch_effect(rng: np.random.Generator, marker: float) -> Dataset:
    """Class and batch agree in 48 of 60 samples, and the batch moves 50 features by 1.5 SDs."""
    X, y = rng.normal(size=(60, 200)), np.arange(60) % 2
    batch = np.where(np.arange(60) < 48, y, 1 - y)
    X[:, 1:51] += 1.5 * batch[:, None]
    X[:, 0] += marker * y
    return replace(as_dataset(X, y), batch="batch", batch_of=[f"b{code}" for code in batch])


def unequal_depth(rng: np.random.Generator, marker: float) -> Dataset:
    """Poisson counts around log-normal levels. The controls' depth is three times the cases'."""
    noise, y = rng.normal(size=(60, 200)), np.arange(60) % 2
    noise[:, 0] += marker * y
    levels, depth = np.r_[5, rng.normal(3, 2, 199)], rng.lognormal(0, 0.3, 60) / 3**y
    return as_dataset(rng.poisson(depth[:, None] * np.exp(levels + 0.5 * noise)).astype(float), y)


def echoed_covariate(rng: np.random.Generator, marker: float) -> Dataset:
    """The cases are older by one SD, and 20 features follow age."""
    X, y = rng.normal(size=(60, 200)), np.arange(60) % 2
    age = rng.normal(size=60) + y
    X[:, 1:21] += age[:, None]
    X[:, 0] += marker * y
    return replace(as_dataset(X, y), covariates={"age": [f"{60 + 10 * value:.2f}" for value in age]})


def artefact_trial(seed: int, make: Callable[[np.random.Generator, float], Dataset], marker: float) -> dict[str, float]:
    data = make(np.random.default_rng([seed, round(100 * marker)]), marker)
    results = panel_study(data, seed=seed)
    found, baselines = results.tables["signatures"].iloc[0], results.tables["baselines"].set_index("model")
    figures = {"signal": found.verdict == "signal", "confounded": found.verdict == "confounded", "auc": found.auc}
    return figures | ({"gain": baselines.loc["clinical + signature", "gain_low"] > 0} if data.covariates else {})


def show(title: str, trial: Callable[[int], dict[str, float]], count: int) -> None:
    trials = pd.DataFrame(map(trial, range(count)))
    figures = trials.mean().to_dict()
    if "slope" in trials:
        figures |= {f"slope {share:.0%}": trials["slope"].quantile(share) for share in (0.25, 0.5, 0.75)}
    print(f"{title} ({count}):", ", ".join(f"{name} {value:.3f}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["shifts", "shuffled", "artefacts"])
    parser.add_argument("tables", nargs="*")
    arguments = parser.parse_args()
    threadpool_limits(1)
    if arguments.part == "shifts":
        for shift in SHIFTS:
            show(f"shift {shift}", partial(simulated_trial, shift=shift), 200)
    elif arguments.part == "shuffled":
        for data in map(read_dataset, arguments.tables):
            show(f"{data.name}, shuffled", partial(shuffled_trial, data=data), 100)
    else:
        for marker, count in ((0, 200), (MARKER, 50)):
            for make in (batch_effect, unequal_depth, echoed_covariate):
                show(f"{make.__name__}, marker {marker}", partial(artefact_trial, make=make, marker=marker), count)
