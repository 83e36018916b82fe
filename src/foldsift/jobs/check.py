"""Check that every method can be built and every dataset split. No fit starts before this passes."""

from typing import Any

import numpy as np

from foldsift.building import build
from foldsift.dataset import Dataset
from foldsift.errors import InputError
from foldsift.jobs.inputs import load_dataset
from foldsift.outer import held_out_rows
from foldsift.records import Store


def run(
    store: Store, files: dict[str, str], selectors: dict[str, Any], learners: dict[str, Any],
    outer: dict[str, int], seed: int,
) -> dict[str, Any]:  # fmt: skip
    for where, methods, needed in (
        ("selectors", selectors, "get_support"),
        ("learners", learners, "predict"),
    ):
        for name, spec in methods.items():
            try:
                if spec["use"] != "all" and not hasattr(build(spec, seed), needed):
                    raise InputError(f"it has no `{needed}` method, so it does not belong under {where}.")
            except InputError as error:
                raise InputError(f"Config: {where}: {name!r}: {error}") from None
    for name, file in files.items():
        try:
            check_classes(load_dataset(store, name), name, outer, seed)
        except InputError as error:
            raise InputError(f"Dataset {name!r} ({file}): {error}") from None
    return {}


def check_classes(data: Dataset, name: str, outer: dict[str, int], seed: int) -> None:
    unit = "group" if len(np.unique(data.groups)) < len(data.y) else "sample"
    for code, label in enumerate(data.classes):
        count = len(np.unique(data.groups[data.y == code]))
        found = f"class {label!r} has {count} {unit}{'s' * (count != 1)}"
        if count < 3:
            raise InputError(
                f"{found}, but nested cross-validation needs at least 3. "
                "Add samples, or check that `label` names the right column."
            )
        if count < outer["folds"]:
            raise InputError(
                f"{found}, but outer.folds is {outer['folds']}, so a held-out fold would have no {label!r} sample "
                f"and no AUC. Set outer.folds to {count} or fewer, or check that `label` names the right column."
            )
    for repeat in range(1, outer["repeats"] + 1):
        for rows in held_out_rows(data, name, seed, repeat, outer["folds"]):
            for code, label in enumerate(data.classes):
                if len(np.unique(np.delete(data.groups, rows)[np.delete(data.y, rows) == code])) < 2:
                    raise InputError(
                        f"one training set would hold a single {unit} of class {label!r}, which cannot be split "
                        "again for selection. Raise outer.folds, or add samples."
                    )
