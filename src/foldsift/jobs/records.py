"""Reading and writing what one job leaves for the next."""

import json
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError
from foldsift.core.files import write_file

FORMAT = 1
_LOADING = threading.Lock()


def write_record(path: str | Path, content: dict[str, Any]) -> None:
    write_file(path, json.dumps({"format": FORMAT, **content}, ensure_ascii=False, allow_nan=False) + "\n")


def read_record(path: str | Path) -> dict[str, Any]:
    with reading(path):
        record = json.loads(Path(path).read_bytes())
    if record.pop("format") > FORMAT:
        raise InputError(f"{path} was written by a newer foldsift. Upgrade to read it.")
    return record


def load_dataset(path: str | Path) -> Dataset:
    """Jobs are threads of one process, and share one copy."""
    with _LOADING:
        return _load(path, Path(path).stat().st_mtime_ns)


@lru_cache(maxsize=12)
def _load(path: str | Path, _: int) -> Dataset:
    with reading(path):
        return Dataset.load(Path(path))


@contextmanager
def reading(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, EOFError, ValueError):
        raise InputError(f"{path} is damaged. Delete it, and run again.") from None
