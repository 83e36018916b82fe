"""Multistart SVM-RFE."""

import numpy as np
from numpy.typing import NDArray

from foldsift.selectors.runs import MultiRunSelector, Run


class Multistart(MultiRunSelector):
    """The run with the fewest hold-out errors; then the lowest hinge loss; then the smallest subset.

    See `MultiRunSelector` for the parameters.
    """

    def _combine(self, runs: list[Run]) -> list[NDArray]:
        return [np.array(min(runs, key=lambda run: (run["errors"], run["loss"], run["size"]))["columns"])]
