"""What a run prints, in place of Snakemake's block for every job."""

import logging
import re
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

PROGRESS_SECONDS = 10

# What Snakemake says of a failed job. The closing list says it once, without the tracebacks.
_REPEATS_A_FAILURE = re.compile(
    r"JobError|Exiting because a job execution failed|At least one job did not complete|Removing output files"
)


def say(text: str) -> None:
    with suppress(OSError):  # a closed pipe is no reason to lose a run
        print(text, file=sys.stderr, flush=True)


class Console(logging.Filter):
    """Filters Snakemake's log, and keeps count of its jobs."""

    def __init__(self, when_nothing_to_do: Callable[[], None]) -> None:
        super().__init__()
        self.when_nothing_to_do, self.quiet = when_nothing_to_do, True
        self.done = self.total = 0
        self.cluster_logs: dict[str, str] = {}  # a failed job's own log, to the scheduler's
        self._started, self._stop = time.monotonic(), threading.Event()

    def filter(self, record: logging.LogRecord) -> bool:
        event, message = str(getattr(record, "event", "")), str(record.msg)
        if event == "run_info":
            self.total = getattr(record, "stats", {}).get("total", self.total)
        elif event == "progress":
            self.done, self.total = vars(record)["done"], vars(record)["total"]
        elif event == "job_error" and (logs := getattr(record, "log", None)):
            self.cluster_logs[str(logs[0])] = str(logs[-1])
        elif message.startswith("Nothing to be done"):
            self.when_nothing_to_do()
        is_news = record.levelno >= logging.WARNING and event != "job_error" and not _REPEATS_A_FAILURE.search(message)
        return is_news or not self.quiet

    @property
    def elapsed(self) -> str:
        minutes, seconds = divmod(round(time.monotonic() - self._started), 60)
        return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"

    def start_progress(self) -> None:
        threading.Thread(target=self._show_progress, daemon=True).start()

    def stop_progress(self) -> None:
        self._stop.set()

    def _show_progress(self) -> None:
        shown, silent = -1, 0
        while not self._stop.wait(PROGRESS_SECONDS):
            silent += PROGRESS_SECONDS
            if self.done != shown or silent >= 30:
                say(f"{self.done:,} of {self.total:,} jobs done after {self.elapsed}")
                shown, silent = self.done, 0
