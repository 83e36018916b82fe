"""Samples, features and two classes, as every later stage sees them."""

import json
from collections import Counter
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from foldsift.core.metrics import strata_of
from foldsift.core.scaling import varies


@dataclass(frozen=True)
class Dataset:
    """`X[sample, feature]` is NaN where a value is missing. `y` is 1 for the positive class.

    `classes` is (negative, positive). Samples with the same number in `groups` stay on one side of
    every split. `notes` says what was done or noticed while reading, and `transform` whether logs
    were taken and zeros made missing. `label` is the class column, if it had to be named.

    `names` are labels for the features, such as gene symbols, or there are none. `annotations` and
    `feature_annotations` are the other columns about samples and about features, as text. `batch_of` has each
    sample's batch, from the column `batch`.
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
    prepare: str = "auto"
    batch: str | None = None
    batch_of: list[str] = field(default_factory=list)
    covariates: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def batches(self) -> NDArray | None:
        """The batches within which samples are compared, as numbers.

        None if there is one, or if those that hold both classes lack the two groups of each that an interval needs.
        """
        codes = np.unique(self.batch_of, return_inverse=True)[1]
        sides = zip(*strata_of(self.y, codes), strict=True) if codes.any() else ()
        fewest = min((len(np.unique(self.groups[np.concatenate(rows)])) for rows in sides), default=0)
        return codes if fewest > 1 else None

    @property
    def log_offset(self) -> float:
        """What was added before the reader took log2, or NaN if it took none."""
        return float(not self.transform.get("zero_is_missing")) if self.transform.get("log") else np.nan

    @property
    def positive(self) -> str:
        return self.classes[1]

    def save(self, file: BinaryIO) -> None:
        keys = [field.name for field in fields(self) if field.name not in ("X", "y", "groups", "name")]
        names = json.dumps({key: getattr(self, key) for key in keys})
        np.savez(file, X=np.ascontiguousarray(self.X), y=self.y, groups=self.groups, names=np.bytes_(names))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            names = json.loads(stored["names"].item())
            return cls(stored["X"], stored["y"], stored["groups"], **names | {"classes": tuple(names["classes"])})

    def describe(self) -> dict[str, Any]:
        by_batch = Counter(zip(self.batch_of, self.y.tolist(), strict=False))
        return {
            "samples": len(self.y),
            "features": len(self.features),
            "classes": dict(zip(self.classes, np.bincount(self.y, minlength=2).tolist(), strict=True)),
            "positive": self.positive,
            "groups": len(np.unique(self.groups)),
            "missing": int(np.isnan(self.X).sum()),
            "constant": int((~varies(self.X)).sum()),
            "transform": self.transform,
            "prepare": self.prepare,
            "batch": self.batch,
            "batches": {name: [by_batch[name, code] for code in (0, 1)] for name in sorted(set(self.batch_of))},
            "covariates": list(self.covariates),
            "notes": self.notes,
        }
