"""What multistart, JOIN and ENSEMBLE share: one SVM-RFE run for each threshold."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike, NDArray

from foldsift.estimator import require_between
from foldsift.selectors.base import Selector
from foldsift.selectors.elimination import Elimination, require_step
from foldsift.splits import holdout_split

THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)

# A run's best subset: its `threshold`, hold-out `errors` and `loss`, `size` and `columns`.
Run = dict[str, Any]


class MultiRunSelector(Selector):
    """A subclass gives `_combine`.

    Parameters
    ----------
    thresholds : sequence of float, default=(0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
        For each run, the share of the remaining features that a step drops.
    C : float, default=1.0
    holdout : float, default=0.25
        The share of the samples that the runs leave out, and on which each picks its subset.
    random_state : int or None, default=0
        Seeds the hold-out.
    """

    def __init__(
        self, thresholds: Sequence[float] = THRESHOLDS, C: float = 1.0, holdout: float = 0.25,
        random_state: int | None = 0,
    ) -> None:  # fmt: skip
        self.thresholds = thresholds
        self.C = C
        self.holdout = holdout
        self.random_state = random_state

    def check_settings(self) -> None:
        if not hasattr(self.thresholds, "__len__") or not len(self.thresholds):
            raise ValueError(f"thresholds must be a list such as [0.2, 0.5], not {self.thresholds!r}.")
        for threshold in self.thresholds:
            require_step("Each of thresholds", threshold)
        require_between("C", self.C, 0)
        require_between("holdout", self.holdout, 0, 1)

    def runs(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[Run]:
        elimination = Elimination(X, y, self.C, holdout_split(y, groups, self.holdout, self.random_state))
        return [{"threshold": threshold, **elimination.chain(threshold).best()} for threshold in self.thresholds]

    def combine(self, runs: list[Run]) -> list[NDArray]:
        """The selection, from runs that other selectors with the same settings can use too."""
        self.runs_ = [{key: value for key, value in run.items() if key != "columns"} for run in runs]
        return self._combine(runs)

    def trace(self) -> dict[str, Any]:
        return {"runs": self.runs_}

    def _select(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[NDArray]:
        return self.combine(self.runs(X, y, groups))

    def _combine(self, runs: list[Run]) -> list[NDArray]:
        raise NotImplementedError
