"""JOIN."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldsift.estimator import require_count
from foldsift.selectors.runs import THRESHOLDS, MultiRunSelector, Run


class Join(MultiRunSelector):
    """The features that are in more than `more_than` of the runs' subsets.

    If there are none, the most frequent are kept and `fell_back_` is True.
    See `MultiRunSelector` for the other parameters.
    """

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
        n_kept = (counts >= min(counts.max(), self.more_than + 1)).sum()
        return [np.argsort(-counts, kind="stable")[:n_kept]]
