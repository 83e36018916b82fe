"""What the Snakefile does each time Snakemake reads it. None of this writes to the output folder."""

import fcntl
import os
import stat
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from foldsift.core.errors import InputError
from foldsift.jobs.batches import IN_BATCH
from foldsift.jobs.config import Config, as_inputs, load_config, with_validation
from foldsift.jobs.console import Console
from foldsift.jobs.guard import Guard, refuse
from foldsift.jobs.notes import Note
from foldsift.jobs.progress import Progress, keep_note
from foldsift.jobs.stamps import Stamp, new_stamps
from foldsift.jobs.tuning import tune

START = "foldsift-running-"


def configure(given: Mapping[str, Any], workflow: Any) -> Config:
    if workflow.modifier.is_main_snakefile():
        tune(workflow)
    try:
        return load_config(given, list(dict.fromkeys(map(str, workflow.configfiles))))
    except InputError as error:
        refuse(error)


@cache
def _start_file() -> IO[bytes]:
    """A run that is killed cannot delete its own. Each holds a lock on it, so a later run can tell those left over."""
    for path in Path(tempfile.gettempdir()).glob(f"{START}*"):
        with suppress(OSError):  # in use, or another user's
            if time.time() - path.lstat().st_mtime > 60 and stat.S_ISREG(path.lstat().st_mode):
                with path.open("rb") as earlier:
                    fcntl.flock(earlier, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    path.unlink()
    file = tempfile.NamedTemporaryFile(prefix=START)  # noqa: SIM115
    with suppress(OSError):
        fcntl.flock(file, fcntl.LOCK_EX)
    return file


def this_start() -> str:
    """A file that is newer than any result. Snakemake would skip a missing input of a target that exists."""
    return _start_file().name


def stamps_to_make(workflow: Any, stamps: dict[tuple[str, str], Stamp], config: Config, root: Path) -> list[Stamp]:
    """On a cluster's node there are none, and the data need not be hashed again."""
    try:
        return [] if workflow.remote_exec or IN_BATCH in os.environ else new_stamps(stamps, config, root)
    except NotADirectoryError:
        refuse(f"{root} cannot be the output folder, since a file is in its way. Choose another.")
    except OSError as error:
        refuse(f"{error.filename}: cannot read it ({error.strerror}). Check the path and its permissions.")
    except InputError as error:
        refuse(error)


def watch(
    workflow: Any, config: Config, root: Path, stamps: list[Stamp], inner_logs: Callable[[Any], dict[str, str]]
) -> Console | None:
    """Look after the output folder and, unless this is a module, the console."""
    if IN_BATCH in os.environ:
        keep_note(Progress(workflow, root, inner_logs), Note(os.environ[IN_BATCH]))
    if not workflow.is_main_process or IN_BATCH in os.environ:
        return None
    guard = Guard(
        workflow, config, root, stamps, lambda job: [path for pair in inner_logs(job).items() for path in pair]
    )
    if not workflow.modifier.is_main_snakefile():
        return None
    for name, source in config["datasets"].items():
        for path in (path for entry in with_validation(source) for path in as_inputs(entry, config)):
            if not Path(path).exists() and not any(rule.is_producer(path) for rule in workflow.rules):
                where = config.published.get(name)
                advice = f"Get it from: {where}" if where else "A path in a config file is relative to that file."
                refuse(f"Dataset {name!r}: there is no file {path}. {advice}")
    return Console(workflow, config, guard, inner_logs)
