"""The AUC of a method that was picked among many, corrected for the picking (Tsamardinos and others 2018)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.core.citations import Citation
from foldsift.core.metrics import strata_of, weighted_aucs
from foldsift.core.splits import class_counts

CITATION = Citation(
    "Tsamardinos et al. 2018",
    "Tsamardinos I, Greasidou E, Borboudakis G. Bootstrapping the out-of-sample predictions for efficient and "
    "accurate cross-validation. Machine Learning, 2018.",
)
N_DRAWS = 1000
# Cross-validation errs by more than a fixed test set of the same size would, as its folds share their training
# samples. It errs low more often than high, since the final model learns from more samples than any fold's.
WIDENING_DOWN, WIDENING_UP = 1.5, 2.2


class Estimate(NamedTuple):
    auc: float
    low: float
    high: float

    def columns(self, name: str = "auc") -> dict[str, float]:
        return {name: self.auc, f"{name}_low": self.low, f"{name}_high": self.high}


def draw_samples(y: NDArray, groups: NDArray, seed: int, batches: NDArray | None = None) -> NDArray:
    """How often each sample is in each draw, as [sample, draw].

    Whole groups are drawn, within the strata of each class and of mixed groups. A draw is kept
    only if there is a pair to compare both in it and in what it leaves out.
    """
    counts, rng = class_counts(y, groups), np.random.default_rng(seed)
    strata = (counts > 0) @ [1, 2]
    times = np.zeros((len(counts), 3 * N_DRAWS), np.uint8)
    for stratum in np.unique(strata[strata > 0]):
        members = np.flatnonzero(strata == stratum)
        for block in np.hsplit(times, 30):  # the generator's own counts take eight times the memory
            block[members] = rng.multinomial(len(members), np.full(len(members), 1 / len(members)), block.shape[1]).T
    has_pair_in, has_pair_out = np.zeros((2, times.shape[1]), bool)
    for rows in strata_of(y, batches):
        positives, negatives = (times[groups[side]] for side in rows)
        has_pair_in |= positives.any(axis=0) & negatives.any(axis=0)
        has_pair_out |= ~positives.all(axis=0) & ~negatives.all(axis=0)
    return times.take(np.flatnonzero(has_pair_in & has_pair_out)[:N_DRAWS], axis=1)[groups]


def effective_sizes(y: NDArray, groups: NDArray, batches: NDArray | None) -> tuple[float, float]:
    """The independent samples of each class that would make an AUC as precise as this one."""
    sizes = np.array([[len(np.unique(groups[rows])) for rows in pair] for pair in strata_of(y, batches)])
    shares = sizes.prod(axis=1) / sizes.prod(axis=1).sum()
    first, second = 1 / (shares[:, None] ** 2 / sizes).sum(axis=0)
    return float(first), float(second)


def score_interval(auc: float, n_first: float, n_second: float, down: float = 1, up: float = 1) -> tuple[float, float]:
    """The AUCs from which `auc` is within 1.96 standard errors (Hanley and McNeil's, made symmetric), widened.

    Unlike percentiles, this does not shrink to a point when every sample is ranked correctly.
    """
    true, others = np.linspace(0, 1, 10_001), (n_first + n_second) / 2 - 1
    variance = true * (1 - true) * (1 + others * ((1 - true) / (2 - true) + true / (1 + true))) / (n_first * n_second)
    plausible = true[np.abs(auc - true) <= 1.96 * np.where(true < auc, down, up) * np.sqrt(variance) + 5e-5]
    return float(plausible[0]), float(plausible[-1])


class Bootstrap:
    """Each draw picks a method on the samples drawn, and scores it on those left out. Methods are known by position."""

    def __init__(
        self, y: NDArray, groups: NDArray, scores: Sequence[NDArray], seed: int, batches: NDArray | None = None
    ) -> None:
        self.sizes, drawn = effective_sizes(y, groups, batches), draw_samples(y, groups, seed, batches)
        both = np.hstack([drawn, drawn == 0])
        self.inside, self.outside = np.hsplit(
            np.array([weighted_aucs(y, method, both, batches) for method in scores]), 2
        )

    def _picked(self, methods: Sequence[int], within: float) -> NDArray:
        # The choice among equals must not look at the samples left out; it is the first, as in the study.
        inside = self.inside[list(methods)]
        return self.outside[list(methods)][
            (inside >= inside.max(axis=0) - within).argmax(axis=0), np.arange(inside.shape[1])
        ]

    def best_of(self, methods: Sequence[int], within: float = 0) -> Estimate:
        """Of the first method that comes `within` this of the best."""
        aucs = self._picked(methods, within)
        bounds = [
            *map(float, np.quantile(aucs, [0.025, 0.975])),
            *score_interval(aucs.mean(), *self.sizes, WIDENING_DOWN, WIDENING_UP),
        ]
        return Estimate(float(aucs.mean()), min(bounds), max(bounds))

    def gain(self, methods: Sequence[int], over: Sequence[int], within: float = 0) -> Estimate:
        """The paired difference, with both sides picked anew in each draw.

        A draw leaves out about a third of the samples, so its percentiles are wide enough for cross-validation.
        """
        gains = self._picked(methods, within) - self._picked(over, 0)
        return Estimate(float(gains.mean()), *map(float, np.quantile(gains, [0.025, 0.975])))
