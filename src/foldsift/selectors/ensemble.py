"""ENSEMBLE."""

import numpy as np
from numpy.typing import NDArray

from foldsift.selectors.runs import MultiRunSelector, Run


class Ensemble(MultiRunSelector):
    """Every run's subset. Give it to `SubsetVote`, which fits a learner on each and lets them vote.

    See `MultiRunSelector` for the parameters.
    """

    def _combine(self, runs: list[Run]) -> list[NDArray]:
        return [np.array(run["columns"]) for run in runs]
