"""What every reader returns: numbers, their names, and whatever the file says about each sample and feature."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self

from numpy.typing import NDArray

from foldsift.readers.options import Sheet


@dataclass
class Table:
    """`X[sample, feature]`. `label` and `zero_is_missing` are the format's own defaults.

    Reading goes on past `problems`, so that one refusal can list them all.
    """

    X: NDArray
    samples: list[str]
    features: list[str]
    annotations: Sheet = field(default_factory=dict)
    feature_annotations: Sheet = field(default_factory=dict)
    samples_in: str = "rows"
    label: str = "class"
    zero_is_missing: bool = False
    blanks_are_low: bool = False
    coded: Collection[str] = ()  # features that the format declares to have a few levels, such as genotypes
    names: list[str] = field(default_factory=list)
    ids_in_file: list[str] = field(default_factory=list)  # the features before repeats were numbered
    set_aside: dict[str, list[str]] = field(default_factory=dict)  # names, by the reason
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def only_samples(self, keep: NDArray) -> Self:
        if keep.all():
            return self
        return replace(
            self, X=self.X[keep], samples=[*compress(self.samples, keep)], annotations=_only(self.annotations, keep)
        )

    def only_features(self, keep: NDArray, reason: str) -> Self:
        if keep.all():
            return self
        self.set_aside.setdefault(reason, []).extend(compress(self.features, ~keep))
        lists = _only({key: getattr(self, key) for key in ("features", "names", "ids_in_file")}, keep)
        return replace(self, X=self.X[:, keep], feature_annotations=_only(self.feature_annotations, keep), **lists)  # type: ignore[arg-type]


def _only(columns: Sheet, keep: NDArray) -> Sheet:
    return {title: list(compress(cells, keep)) for title, cells in columns.items()}
