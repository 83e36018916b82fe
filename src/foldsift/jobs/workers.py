"""Processes for the jobs that spend their time in Python, which threads would have to take in turns."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from importlib import import_module
from typing import Any

RULES = ("batch", "permute", "gather", "headline", "quick_test", "signature")  # those that call `in_worker`

_pool: ProcessPoolExecutor | None = None


def start_workers(workflow: Any) -> None:
    """Call it before the first job: a fork has the imports behind it, but is safe only while no job holds a lock.

    On macOS the system's libraries do not survive a fork, so jobs stay threads there.
    """
    global _pool
    jobs = [job.name for job in workflow.dag.needrun_jobs()]
    count = min(workflow.cores, max(map(jobs.count, RULES))) if workflow.local_exec and not workflow.touch else 0
    if count > 1 and sys.platform == "linux":
        if "report_page" in jobs:
            import_module("foldsift.report.page")  # once, and not in each worker
        _pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _follow_parent)
        atexit.register(_pool.shutdown, cancel_futures=True)
        _pool.submit(int).result()  # the first task forks them all


def _follow_parent() -> None:
    """However the run ends, its workers end with it: they share its lock on the output folder."""

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


def in_worker(function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    """Call it in one of the processes or, if there are none, right here."""
    return _pool.submit(function, *arguments, **named).result() if _pool else function(*arguments, **named)


def in_workers(function: Callable[..., Any], items: Iterable[Any]) -> Iterator[Any]:
    """Like `map`, for the last job, which has the cores to itself."""
    return _pool.map(function, items) if _pool else map(function, items)


def has_lost_a_worker() -> bool:
    """All later jobs then fail too, for no reason of their own."""
    try:
        in_worker(int)
    except BrokenExecutor:
        return True
    return False
