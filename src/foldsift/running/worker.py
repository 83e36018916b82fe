"""Running one task, with its warnings and the cause of a failure going to its own log."""

import threading
import traceback
import warnings
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from threadpoolctl import threadpool_limits

from foldsift.errors import InputError
from foldsift.records import Store, log_of
from foldsift.running.plan import Task

BAD_INPUT, FAILED, WARNING = "Bad input: ", "Failed: ", "Warning: "

_IMPORTING = threading.Lock()
_this_thread = threading.local()


class JobError(Exception):
    """A task failed. The message is the first paragraph of its log."""


@cache
def _job(name: str) -> ModuleType:
    module = import_module(f"foldsift.jobs.{name}")
    # Jobs are what runs in parallel. BLAS threads would also make sums depend on the core count.
    threadpool_limits(1)
    warnings.showwarning = _collect
    return module


def _collect(message: Warning | str, *_: Any, **__: Any) -> None:
    getattr(_this_thread, "warnings", []).append(f"{WARNING}{message}")


def is_current(task: Task, store: Store) -> bool:
    return store.key_of(task.record) == task.key and all((store.root / name).exists() for name in task.files)


def run_task(task: Task, store: Store) -> None:
    _this_thread.warnings = []
    cause = []
    try:
        for need, key in task.needs.items():
            if store.key_of(need) != key:
                raise RuntimeError(f"{need} is missing or comes from other settings, data or code.")
        with _IMPORTING:
            job = _job(task.job)
        store.write(task.record, task.key, job.run(store, **task.arguments))
    except InputError as error:
        cause = [f"{BAD_INPUT}{error}"]
    except Exception as error:
        cause = [f"{FAILED}{type(error).__name__}: {error}", traceback.format_exc()]
    if log := cause + _this_thread.warnings:
        with suppress(OSError):  # a full disk must not hide the cause
            store.write_text(log_of(task.record), "\n\n".join(log) + "\n")
    if cause:
        raise JobError(cause[0])
