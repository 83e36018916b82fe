"""Taking an output folder for one run."""

import errno
import fcntl
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from foldsift import records
from foldsift.errors import InputError
from foldsift.records import Store
from foldsift.running.console import say

STARTED = ".state/started"  # written at every start, so it is newer than any result
LOCK = ".state/lock"


class BusyError(InputError):
    pass


def claim(store: Store) -> IO:
    """The lock lasts while the returned file is open. It ends with the process, so none is ever left to clear."""
    try:
        (store.root / LOCK).parent.mkdir(parents=True, exist_ok=True)
        lock = (store.root / LOCK).open("a")
        _lock(lock, store)
        # Drafts that a killed run left behind may be what fills the disk.
        shutil.rmtree(store.root / records.STAGING, ignore_errors=True)
        store.write_text(STARTED, f"{time.time_ns()}\n")
        # Were it missing, Snakemake would redo every job that waits for it.
        if not (store.root / records.CHECKED).exists():
            store.write_text(records.CHECKED, "")
    except OSError as error:
        raise InputError(
            f"Cannot write to {store.root} ({error.strerror}). Make room, or choose another output."
        ) from None
    return lock


def _lock(file: IO, store: Store) -> None:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise BusyError(f"Another run is writing to {store.root}. Wait for it, or choose another output.") from None
    except OSError as error:
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP):
            raise
        say(f"The file system of {store.root} has no locks. Do not start a second run there.")


def remove(store: Store, names: Iterable[str]) -> None:
    for name in (name for name in names if ".." not in Path(name).parts and not Path(name).is_absolute()):
        (store.root / name).unlink(missing_ok=True)
