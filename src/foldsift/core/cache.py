"""Folders for what can be made again: compiled kernels and downloads."""

import os
import tempfile
import warnings
from functools import cache
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    """Under FOLDSIFT_CACHE or the user's cache. If that is read-only, it lasts only as long as this process."""
    folder = Path(os.environ.get("FOLDSIFT_CACHE") or platformdirs.user_cache_dir("foldsift")) / name
    if is_writable(folder):
        return folder
    warnings.warn(f"{folder} is not writable, so nothing is kept for the next run. Set FOLDSIFT_CACHE.", stacklevel=1)
    return private_folder(name)


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def private_folder(name: str) -> Path:
    """Not a fixed place under /tmp: numba executes what it finds in its cache."""
    return Path(_temporary(name).name)


@cache
def _temporary(name: str) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="foldsift-")
