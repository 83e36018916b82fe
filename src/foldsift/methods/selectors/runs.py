"""What multistart, JOIN and ENSEMBLE share: one SVM-RFE run for each threshold."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike, NDArray

from foldsift.core.citations import JONG
from foldsift.core.splits import holdout_split
from foldsift.methods.estimator import require_between
from foldsift.methods.selectors.base import Selector
from foldsift.methods.selectors.elimination import Elimination, require_step

THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)

# A run's best subset: its `threshold`, hold-out `errors` and `loss`, `size` and `columns`.
Run = dict[str, Any]


class MultiRunSelector(Selector):
    """A subclass gives `_combine`. Selectors with the same settings share one set of runs."""

    citation = JONG
    role = "elimination"
    search_name = "default"

    def __init__(
        self, thresholds: Sequence[float] = THRESHOLDS, C: float = 1.0, holdout: float = 0.25,
        random_state: int | None = 0,
    ) -> None:  # fmt: skip
        self.thresholds = thresholds
        self.C = C
        self.holdout = holdout
        self.random_state = random_state

    @classmethod
    def shared_search(cls, spec: dict[str, Any]) -> dict[str, Any]:
        shared: dict[str, Any] = {
            key: spec[key] for key in ("thresholds", "C", "holdout", "random_state") if key in spec
        }
        return {"use": f"{__name__}.MultiRunSelector", **shared}

    def _in_words(self) -> dict[str, Any]:
        thresholds = ", ".join(map(str, self.thresholds))
        runs = f"SVM-RFE runs at the thresholds {thresholds}, with C = {self.C:g} and a {self.holdout:.0%} hold-out"
        return super()._in_words() | {"runs": runs}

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
