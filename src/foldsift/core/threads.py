"""Folds are what runs in parallel. Threads inside a library would also make sums depend on the core count."""

import threading
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController, threadpool_limits

_this_thread = threading.local()


def limit_libraries_to_this_thread() -> None:
    """OpenMP keeps its limit for each thread, so every worker must call this."""
    if not hasattr(_this_thread, "limits"):
        _this_thread.limits = threadpool_limits(1)


def one_blas_thread() -> AbstractContextManager:
    """For a run of small calls. NumPy and SciPy each bring a pool, whose idle threads spin while the other works."""
    return _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
