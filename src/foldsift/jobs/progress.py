"""Following a run's jobs, to say how far it is and how long it has left."""

import logging
import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from foldsift.core.errors import InputError
from foldsift.jobs.estimate import UNKNOWN, Estimator, Seconds, Task
from foldsift.jobs.logs import say
from foldsift.jobs.notes import Note
from foldsift.jobs.records import read_record

METHODS = ("learner", "rater", "search", "selector", "part")  # the wildcards that set a job's cost
REPEATS = {"fold", "number", "batch"}
LINE_SECONDS, NOTE_SECONDS, LEAST_WORTH_SAYING = 15, 2, 30
RECENT_LOOKS = 20  # a cluster's share for this run is the most batches that ran at once in so many looks

InnerLogs = Callable[[Any], dict[str, str]]


class Progress(logging.Filter):
    """Gives the estimator Snakemake's events, the datasets' sizes, and what the running batches say of themselves."""

    def __init__(self, workflow: Any, root: Path, inner_logs: InnerLogs) -> None:
        super().__init__()
        self.workflow, self.root, self.inner_logs = workflow, root, inner_logs
        self.jobs: dict[int, Any] = {}
        self.estimator, self.done, self.threads = Estimator({}), 0, 1
        self.began = self._last_end = time.monotonic()
        self._batches: dict[int, Note] = {}  # those under way
        self._at_once: deque[int] = deque(maxlen=RECENT_LOOKS)
        self._lock = threading.Lock()
        logger.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        event, said = getattr(record, "event", None), vars(record)
        with self._lock:
            if event == LogEvent.RUN_INFO and not self.workflow.dryrun:
                self.jobs = {job.jobid: job for job in self.workflow.dag.needrun_jobs()}
                self.estimator = Estimator({jobid: self._task(job) for jobid, job in self.jobs.items()})
                self.began = self._last_end = time.monotonic()
            elif event == LogEvent.JOB_STARTED:
                for jobid in self.jobs.keys() & said["jobs"]:
                    self._start(self.jobs[jobid])
            elif event == LogEvent.JOB_FINISHED:
                self.done += 1
                self.estimator.finish(said["job_id"], self._end(said["job_id"]))
            elif event == LogEvent.JOB_ERROR and said["jobid"] in self.jobs:
                self._fail(self.jobs[said["jobid"]])
        return True

    def _task(self, job: Any) -> Task:
        names, records = job.wildcards_dict, self.inner_logs(job).values()
        method = (job.name, *(names[key] for key in METHODS if key in names))
        if records:
            # A batch skips what is up to date, so one that was begun says little about one that was not.
            there = {Path(path).exists() for path in records}
            kind = "permutations" if names["batch"].startswith("permutations") else "folds"
            method += (kind, "begun" if len(there) > 1 else "old" if any(there) else "new")
        return Task(method, names.get("dataset", ""), len(records) or 1, not REPEATS.isdisjoint(names))

    def _start(self, job: Any) -> None:
        self.threads = max(self.threads, job.threads)
        if job.name == "batch":
            note = self._batches[job.jobid] = Note(job.output[0])
            note.remove()  # a killed run may have left one
            if not self.workflow.local_exec:
                return  # it waits in the queue until its first note
        # From the end of the job before it, so that Snakemake's own time counts.
        self.estimator.start(job.jobid, self._last_end)

    def _end(self, jobid: int) -> float:
        if note := self._batches.pop(jobid, None):
            note.remove()
        self._last_end = time.monotonic()
        return self._last_end

    def _fail(self, job: Any) -> None:
        self._end(job.jobid)
        self.estimator.put_back(job.jobid)
        if job.attempt > job.restart_times:
            for lost in self.workflow.dag.bfs(self.workflow.dag.depending, job):
                self.estimator.drop(lost.jobid)

    def left(self) -> Seconds:
        with self._lock:
            batches, datasets = dict(self._batches), {task.dataset for task in self.estimator.waiting}
        # Files are read outside the lock, so that a slow file system does not hold the scheduler up.
        notes = {jobid: found for jobid, note in batches.items() if (found := note.read())}
        sizes = {name: size for name in datasets - {"", *self.estimator.sizes} if (size := self._size(name))}
        with self._lock:
            now, estimator = time.monotonic(), self.estimator
            estimator.sizes |= sizes
            for jobid in notes.keys() & self._batches:
                elapsed, left = notes[jobid]
                estimator.start(jobid, now - elapsed)
                estimator.foresee(jobid, left, now)
            if self.workflow.local_exec:
                return estimator.left(now, self.workflow.cores // self.threads)
            self._at_once.append(len(self._batches.keys() & estimator.running))
            return estimator.left(now, max(self._at_once)) if max(self._at_once) else UNKNOWN

    def _size(self, dataset: str) -> int:
        """0 until it has been read."""
        with suppress(OSError, InputError):
            facts = read_record(self.root / dataset / "dataset.json")
            return facts["samples"] * facts["features"]
        return 0


def keep_note(progress: Progress, note: Note) -> None:
    """For the Snakemake inside a batch."""

    def write() -> None:
        while True:
            note.write(progress.left() if progress.jobs else UNKNOWN)
            time.sleep(NOTE_SECONDS)

    threading.Thread(target=write, daemon=True).start()


class Meter:
    """A bar on a terminal, and in a file a line now and then. `is_in_the_way` holds the bar back."""

    def __init__(self, progress: Progress, is_in_the_way: Callable[[], bool]) -> None:
        self.progress, self.is_in_the_way = progress, is_in_the_way
        self._bar = tqdm(total=1, leave=False, delay=math.inf, dynamic_ncols=True)
        self._stop, self._drawing = threading.Event(), threading.Lock()

    def show(self) -> None:
        is_terminal, progress = sys.stderr.isatty(), self.progress
        while not self._stop.wait(1 if is_terminal else LINE_SECONDS):
            left, elapsed = progress.left(), time.monotonic() - progress.began
            line = f"{progress.done:,} of {len(progress.jobs):,} jobs done after {tqdm.format_interval(elapsed)}"
            line += f", {in_words(left)}"
            with self._drawing:
                if self._stop.is_set():
                    return
                if not is_terminal:
                    say(line)
                elif not self.is_in_the_way():
                    self._bar.n = elapsed / (elapsed + left.likely)
                    self._bar.bar_format = line + " |{bar}|" * (left.likely < math.inf)
                    self._bar.refresh()

    def stop(self) -> None:
        with self._drawing:
            self._stop.set()
            if sys.stderr.isatty():
                self._bar.clear()


def in_words(left: Seconds) -> str:
    if left.likely < 1:
        return "finishing"
    if left.likely < math.inf:
        return f"about {_rounded(left.likely)} left, plus the report"
    return f"at least {_rounded(left.least)} left" if left.least >= LEAST_WORTH_SAYING else "estimating the time left"


def _rounded(seconds: float) -> str:
    if seconds < 90:
        return f"{max(5, 5 * round(seconds / 5))} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"
