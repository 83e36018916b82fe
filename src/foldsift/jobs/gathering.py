"""One dataset's many small records as one file, for the jobs that need them all."""

from typing import Any

from foldsift.jobs.batches import wait_for_records
from foldsift.jobs.logs import job
from foldsift.jobs.records import read_record, write_record


def leaves(tree: Any) -> list[str]:
    """The paths in nested lists and dicts."""
    if isinstance(tree, str):
        return [tree]
    return [path for branch in (tree.values() if isinstance(tree, dict) else tree) for path in leaves(branch)]


def _read(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {key: _read(branch) for key, branch in tree.items()}
    return read_record(tree) if isinstance(tree, str) else [*map(_read, tree)]


@job
def gather(records: Any, batches: list[str], latency: int, out: str) -> None:
    """`records` are paths in nested lists and dicts. The output has the same shape."""
    wait_for_records(batches, latency)
    write_record(out, {"records": _read(records)})


def gathered(path: str) -> Any:
    return read_record(path)["records"]
