"""A whole study in memory, on the folds and seeds that its separate jobs use."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldsift.dataset import Dataset
from foldsift.outer import held_out_rows, inner_seed
from foldsift.procedure import Training

Specs = dict[str, dict[str, Any]]


def nested_scores(
    data: Dataset, name: str, selectors: Specs, learners: Specs, chains: Specs, outer: dict[str, int], seed: int
) -> dict[tuple[str, str], NDArray]:
    """scores[selector, learner][repeat, sample]. `chains` has the settings of the selectors that combine runs."""
    scores = {pair: np.empty((outer["repeats"], len(data.y))) for pair in product(selectors, learners)}
    for repeat in range(1, outer["repeats"] + 1):
        for number, rows in enumerate(held_out_rows(data, name, seed, repeat, outer["folds"]), 1):
            training, held_out = Training.without(data, rows, inner_seed(name, seed, repeat, number)), data.X[rows]
            distinct = {repr(settings): settings for settings in chains.values()}
            runs = {key: training.runs(settings) for key, settings in distinct.items()}
            for selector, spec in selectors.items():
                selection = training.select(spec, runs.get(repr(chains.get(selector))))
                for learner, spec in learners.items():
                    scores[selector, learner][repeat - 1, rows] = training.fit(spec, selection).predict(held_out).scores
    return scores
