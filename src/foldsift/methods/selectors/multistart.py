"""Multistart SVM-RFE."""

import numpy as np
from numpy.typing import NDArray

from foldsift.methods.selectors.runs import MultiRunSelector, Run


class Multistart(MultiRunSelector):
    """The SVM-RFE run with the fewest hold-out errors; then the lowest hinge loss; then the smallest subset.

    Parameters
    ----------
    thresholds : sequence of float, default=(0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
        For each SVM-RFE run, the share of the remaining features that a step drops.
    C : float, default=1.0
    holdout : float, default=0.25
        The share of the samples that the runs leave out, and on which each picks its subset.
    random_state : int or None, default=0
        Seeds the hold-out.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import Multistart
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> len(Multistart().fit(X, y).subsets_)
    1
    """

    in_words = "the best of {runs}"

    def _combine(self, runs: list[Run]) -> list[NDArray]:
        return [np.array(min(runs, key=lambda run: (run["errors"], run["loss"], run["size"]))["columns"])]
