"""Processes for the jobs that spend their time in Python, which threads would have to take in turns."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

RULES = ("batch", "permute", "headline", "signature")  # those that call `in_worker`

_pool: ProcessPoolExecutor | None = None


def start_workers(workflow: Any) -> None:
    """Call it before the first job: a fork has the imports behind it, but is safe only while no job holds a lock.

    On macOS the system's libraries do not survive a fork, so jobs stay threads there.
    """
    global _pool
    jobs = [job.name for job in workflow.dag.needrun_jobs()]
    count = min(workflow.cores, max(map(jobs.count, RULES))) if workflow.local_exec and not workflow.touch else 0
    if count > 1 and sys.platform == "linux":
        _pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _follow_parent)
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
