"""Settings for a process that runs a study. They count most if they come before the large imports."""

import atexit
import gc
import os


def tune_process() -> None:
    # Most objects are modules and jobs, which live to the end. Looking for garbage among them is a fifth of a start.
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)
    # Jobs use one thread each, and an idle pool spins on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
