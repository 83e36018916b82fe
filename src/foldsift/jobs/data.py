"""Fetching and reading a dataset."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from foldsift.core.dataset import Dataset
from foldsift.core.errors import located
from foldsift.core.files import checksum, creating
from foldsift.jobs.logs import job
from foldsift.jobs.records import read_record, write_record
from foldsift.readers.kinds import files_of
from foldsift.readers.load import read_dataset
from foldsift.readers.sources import resolve

Source = dict[str, Any]  # a dataset's entry in the config


@job
def fetch(name: str, source: Source, out: str) -> None:
    with located(f"Dataset {name!r}"):
        write_record(out, {"sha256": checksum(resolve(source)["path"])})


@job
def read(name: str, source: Source, dataset: str, description: str, receipt: str) -> None:
    data = read_source(name, source)
    with creating(dataset) as file:
        data.save(file)
    write_record(description, data.describe())
    write_receipt(source, dataset, receipt)


def read_source(name: str, source: Source) -> Dataset:
    """`check` reads a dataset just before `read` does, so the last few are remembered."""
    with located(f"Dataset {name!r}"):
        return _read(
            json.dumps({key: source[key] for key in source if key != "validation"}), json.dumps(checksums(source))
        )


@lru_cache(maxsize=4)
def _read(source: str, _: str) -> Dataset:
    return read_dataset(**resolve(json.loads(source)))


def checksums(source: Source) -> dict[str, str | None]:
    """Of the user's files. One that another rule has yet to make has none."""
    return {
        key: _checksum(path, path.stat().st_ctime_ns) if path.exists() else None
        for key, path in files_of(source).items()
    }


@lru_cache(maxsize=1000)
def _checksum(path: Path, _: int) -> str:
    return checksum(path)


def write_receipt(source: Source, dataset: str | Path, receipt: str | Path) -> None:
    write_record(receipt, {"sha256": checksums(source), "bytes": Path(dataset).stat().st_size})


def was_read(source: Source, dataset: Path, receipt: Path) -> bool:
    """Whether `dataset` is whole, and comes from what the user's files hold now. Their dates cannot tell."""
    if not (dataset.exists() and receipt.exists()):
        return False
    then, now = read_record(receipt), checksums(source)
    now = {key: found or then["sha256"].get(key) for key, found in now.items()}  # another rule's temp() file is gone
    return then == {"sha256": now, "bytes": dataset.stat().st_size}
