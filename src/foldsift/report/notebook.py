"""The whole study in one call, for a notebook."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError
from foldsift.core.files import write_file
from foldsift.core.threads import limit_libraries_to_this_thread
from foldsift.readers.design import with_batches, with_covariates
from foldsift.study import conclusions, nested
from foldsift.study.design import Design
from foldsift.study.formula import formula
from foldsift.study.headline import headline as pick_methods
from foldsift.study.model import Model
from foldsift.study.outcome import Outcome
from foldsift.study.procedure import require_splittable
from foldsift.study.results import Results, versions
from foldsift.study.validation import read_cohort, validate


@dataclass(repr=False)
class StudyResults(Results):
    """The `Results` of one dataset, with what the workflow would have written to files."""

    signature: pd.DataFrame
    model: Model
    samples: pd.DataFrame

    @property
    def formula(self) -> str:
        return formula(self.model)

    def write_report(self, path: str | Path) -> None:
        from foldsift.report.page import build_report  # matplotlib is slow to import

        write_file(path, build_report(self)["report.html"])

    def __repr__(self) -> str:
        return f"<Results: tables {', '.join(self.tables)}; signature; model>"


def run_study(data: Dataset, *, cores: int | None = None, **settings: Any) -> StudyResults:
    """Run a nested study in memory, with the same results as the workflow.

    Parameters
    ----------
    data : Dataset
        From `read_dataset`. The tables call it by its `name`.
    cores : int, optional
        By default, all.
    **settings
        The config's keys: `selectors`, `learners`, `difficulty`, `outer`, `inner`, `permutations`, `signature`, `seed`.
        Also a dataset's `prepare`, `batch`, `covariates` and `validation`.

    Examples
    --------
    >>> from foldsift import read_dataset, run_study
    >>> data = read_dataset("resources/shipp_dlbcl_fl.csv.xz")
    >>> results = run_study(data, selectors=["ttest"], learners=["ridge"], difficulty=False)
    >>> len(results.tables["auc"]), len(results.signature)
    (4, 10)
    """
    if not isinstance(data, Dataset):
        raise InputError(f"run_study needs a Dataset, not a {type(data).__name__}. Pass it through read_dataset first.")
    data, source = _with_dataset_keys(data, settings), settings.pop("validation", None)
    source = source if source is None or isinstance(source, dict) else {"path": source}
    cohort = read_cohort(data, source) if source else None
    design = Design.from_settings(settings)
    require_splittable(data, design.seed, design.settings["outer"]["repeats"], design.n_folds)
    workers = ThreadPoolExecutor(cores or os.cpu_count(), initializer=limit_libraries_to_this_thread)
    with threadpool_limits(1), workers as pool:
        folds, difficulty = nested.run_folds(data, design, pool.map), nested.rate_difficulty(data, design, pool.map)
        permutations = list(pool.map(partial(nested.permute, data, design), range(1, design.permutations + 1)))
        headline = pick_methods(data, design, folds)
        signature = conclusions.signature(data, design, folds, headline)
    validation = validate(signature.model, cohort, source.get("recentre", False)) if cohort and source else None
    outcome = Outcome(data.describe(), folds, difficulty, permutations, headline, signature.record, validation)
    return StudyResults(design, {data.name: outcome}, lambda _: data, versions(), *signature[:3])


def _with_dataset_keys(data: Dataset, settings: dict[str, Any]) -> Dataset:
    """Takes them out of `settings`."""
    if (prepare := settings.pop("prepare", data.prepare)) not in ("auto", "none"):
        raise InputError(f"prepare must be 'auto' or 'none', not {prepare!r}.")
    data = replace(data, prepare=prepare)
    data = with_batches(data, settings.pop("batch")) if isinstance(settings.get("batch"), str) else data
    return with_covariates(data, list(settings.pop("covariates"))) if "covariates" in settings else data
