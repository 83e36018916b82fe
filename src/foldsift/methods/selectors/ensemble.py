"""ENSEMBLE."""

import numpy as np
from numpy.typing import NDArray

from foldsift.methods.selectors.runs import MultiRunSelector, Run


class Ensemble(MultiRunSelector):
    """The subsets of several SVM-RFE runs. Give it to `SubsetVote`, which fits a learner on each and lets them vote.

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
    >>> from foldsift import Ensemble
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> len(Ensemble(thresholds=(0.2, 0.5)).fit(X, y).subsets_)
    2
    """

    in_words = "a vote over the subsets of {runs}"

    def _combine(self, runs: list[Run]) -> list[NDArray]:
        return [np.array(run["columns"]) for run in runs]
