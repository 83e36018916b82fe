"""Folds are what runs in parallel. Threads inside a library would also make sums depend on the core count."""

import threading

from threadpoolctl import threadpool_limits

_this_thread = threading.local()


def limit_libraries_to_this_thread() -> None:
    """OpenMP keeps its limit for each thread, so every worker must call this."""
    if not hasattr(_this_thread, "limits"):
        _this_thread.limits = threadpool_limits(1)
