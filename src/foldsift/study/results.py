"""Everything that a study found. It is built from memory or from records, and the report reads nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from platform import python_version
from typing import Any

import pandas as pd

from foldsift.core.dataset import Dataset
from foldsift.study.design import Design
from foldsift.study.outcome import Outcome
from foldsift.study.tables.catalogue import study_tables

LIBRARIES = ("matplotlib", "numba", "numpy", "pandas", "polars", "scikit-learn", "scipy", "snakemake")


def versions() -> dict[str, str]:
    return {"foldsift": version("foldsift"), "python": python_version()} | {name: version(name) for name in LIBRARIES}


@dataclass
class Results:
    """`outcomes` has one for each dataset, by name. `data` gives that dataset, which only figures need."""

    design: Design
    outcomes: dict[str, Outcome]
    data: Callable[[str], Dataset]
    versions: dict[str, Any]

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """By the names of their files."""
        return study_tables(self.design, self.outcomes)

    def about(self, name: str) -> "Results":
        """With the outcome of one dataset, and the tables of all."""
        part = Results(self.design, {name: self.outcomes[name]}, self.data, self.versions)
        part.tables = self.tables
        return part
