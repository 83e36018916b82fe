"""Samples, features and two classes, as every later stage sees them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from foldsift.core.scaling import varies


@dataclass(frozen=True)
class Dataset:
    """`X[sample, feature]` is NaN where a value is missing. `y` is 1 for the positive class.

    `classes` is (negative, positive). Samples with the same number in `groups` stay on one side of
    every split. `notes` says what was done or noticed while reading, and `transform` whether logs
    were taken and zeros made missing. `label` is the class column, if it had to be named.

    `names` are labels for the features, such as gene symbols, or there are none. `annotations` and
    `feature_annotations` are the other columns about samples and about features, as text.
    """

    X: NDArray
    y: NDArray
    groups: NDArray
    samples: list[str]
    features: list[str]
    classes: tuple[str, str]
    notes: list[str] = field(default_factory=list)
    transform: dict[str, bool] = field(default_factory=dict)
    label: str | None = None
    name: str = "data"
    names: list[str] = field(default_factory=list)
    annotations: dict[str, list[str]] = field(default_factory=dict)
    feature_annotations: dict[str, list[str]] = field(default_factory=dict)
    blanks_are_low: bool = False

    @property
    def positive(self) -> str:
        return self.classes[1]

    def save(self, file: BinaryIO) -> None:
        names = json.dumps({key: value for key, value in vars(self).items() if key not in ("X", "y", "groups", "name")})
        np.savez(file, X=np.ascontiguousarray(self.X), y=self.y, groups=self.groups, names=np.bytes_(names))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            names = json.loads(stored["names"].item())
            return cls(stored["X"], stored["y"], stored["groups"], **names | {"classes": tuple(names["classes"])})

    def describe(self) -> dict[str, Any]:
        return {
            "samples": len(self.y),
            "features": len(self.features),
            "classes": dict(zip(self.classes, np.bincount(self.y, minlength=2).tolist(), strict=True)),
            "positive": self.positive,
            "groups": len(np.unique(self.groups)),
            "missing": int(np.isnan(self.X).sum()),
            "constant": int((~varies(self.X)).sum()),
            "transform": self.transform,
            "notes": self.notes,
        }
