"""JOIN."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldsift.methods.estimator import require_count
from foldsift.methods.selectors.runs import THRESHOLDS, MultiRunSelector, Run


class Join(MultiRunSelector):
    """The features that are in more than `more_than` of several SVM-RFE runs' subsets.

    If there are none, it warns, keeps the most frequent, and sets `fell_back_`.

    Parameters
    ----------
    more_than : int, default=1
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
    >>> from foldsift import Join
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> Join(more_than=2).fit(X, y).fell_back_
    False
    """

    in_words = "the features found by more than {more_than} of {runs}"

    def __init__(
        self, more_than: int = 1, thresholds: Sequence[float] = THRESHOLDS, C: float = 1.0, holdout: float = 0.25,
        random_state: int | None = 0,
    ) -> None:  # fmt: skip
        super().__init__(thresholds, C, holdout, random_state)
        self.more_than = more_than

    def check_settings(self) -> None:
        super().check_settings()
        require_count("more_than", self.more_than, least=0)

    def trace(self) -> dict[str, Any]:
        return super().trace() | {"fell_back": self.fell_back_}

    def _combine(self, runs: list[Run]) -> list[NDArray]:
        counts = np.bincount(np.concatenate([run["columns"] for run in runs]))
        self.fell_back_ = bool(counts.max() <= self.more_than)
        if self.fell_back_:
            message = f"No feature is in more than {self.more_than} of the runs, so JOIN keeps the most frequent."
            warnings.warn(message, stacklevel=1)
        n_kept = (counts >= min(counts.max(), self.more_than + 1)).sum()
        return [np.argsort(-counts, kind="stable")[:n_kept]]
