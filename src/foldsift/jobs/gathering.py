"""One dataset's many small records as one file, for the jobs that need them all.

Evaluations become arrays, one method at a time: as Python objects they would take twenty times the memory.
"""

import json
from dataclasses import fields
from typing import Any

import numpy as np

from foldsift.core.files import creating
from foldsift.jobs.batches import wait_for_records
from foldsift.jobs.logs import job
from foldsift.jobs.records import read_record, reading
from foldsift.study import scores


def leaves(tree: Any) -> list[str]:
    """The paths in nested lists and dicts."""
    if isinstance(tree, str):
        return [tree]
    return [path for branch in (tree.values() if isinstance(tree, dict) else tree) for path in leaves(branch)]


@job
def gather(part: str, records: Any, batches: list[str], latency: int, out: str) -> None:
    """`records` are lists of paths, in nested dicts. A list of evaluations is stored as its place in the arrays."""
    wait_for_records(batches, latency)
    methods: list[scores.HeldOut] = []

    def read(tree: Any) -> Any:
        if isinstance(tree, dict):
            return {key: read(branch) for key, branch in tree.items()}
        found = [*map(read_record, tree)]
        if not (found and "score" in found[0]):
            return found
        methods.append(scores.gather(found, by_probability=part == "difficulty"))
        return len(methods) - 1

    arrays: dict[str, Any] = {"tree": np.bytes_(json.dumps(read(records)))}
    for field in fields(scores.HeldOut):
        if methods and getattr(methods[0], field.name) is not None:
            arrays[field.name] = np.stack([getattr(method, field.name) for method in methods])
    with creating(out) as file:
        np.savez(file, **arrays)


def gathered(path: str) -> Any:
    """In the shape of the paths, with a `HeldOut` for each list of evaluations."""
    with reading(path), np.load(path) as stored:
        arrays = dict(stored)
    whole = json.loads(arrays.pop("tree").item())

    def filled(tree: Any) -> Any:
        if isinstance(tree, dict):
            return {key: filled(branch) for key, branch in tree.items()}
        return tree if isinstance(tree, list) else scores.HeldOut(**{name: arrays[name][tree] for name in arrays})

    return filled(whole)
