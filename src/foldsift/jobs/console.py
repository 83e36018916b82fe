"""What a run prints, in place of Snakemake's block for every job."""

import atexit
import logging
import os
import shlex
import signal
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake.settings.enums import Quietness
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from foldsift.jobs import plan
from foldsift.jobs.config import Config
from foldsift.jobs.guard import Guard, refuse
from foldsift.jobs.logs import BAD_INPUT, FAILED, WARNING, first_paragraph, say
from foldsift.jobs.progress import InnerLogs, Meter, Progress
from foldsift.jobs.records import read_record
from foldsift.jobs.workers import has_lost_a_worker

MOST_LISTED = 20


class Console(logging.Filter):
    """Follows the events that Snakemake gives its logger plugins. With --verbose, its own messages show too.

    `inner_logs` gives the logs of the jobs inside a batch, each with its record.
    """

    def __init__(self, workflow: Any, config: Config, guard: Guard, inner_logs: InnerLogs) -> None:
        super().__init__()
        self.workflow, self.config, self.folder, self.inner_logs = workflow, config, guard.folder, inner_logs
        self.guard = guard
        self.is_speaking = self.is_up_to_date = self.has_ended = False
        self.jobs: list[Any] = []
        self.held_back: list[logging.LogRecord] = []
        self.failed: set[int] = set()
        self.progress = Progress(workflow, self.folder.root, inner_logs)  # its filter must come before this one
        logger.addFilter(self)
        atexit.register(self._at_exit)

    def filter(self, record: logging.LogRecord) -> bool:
        event, settings = getattr(record, "event", None), self.workflow.output_settings
        if event == LogEvent.WORKFLOW_STARTED:
            # Each of these options shapes Snakemake's own listing, so asks for it.
            is_listing = settings.verbose or settings.quiet or settings.printshellcmds or settings.debug_dag
            self.is_speaking = not (settings.dryrun and is_listing)
        elif event == LogEvent.RUN_INFO and not self.jobs:
            self.jobs = list(self.workflow.dag.needrun_jobs())
            if settings.dryrun and self.is_speaking:
                self._tell(
                    plan.dry_run(self.workflow, self.config, self.folder.root, self.guard.stamps, self.inner_logs)
                )
        elif record.msg == NOTHING_TO_BE_DONE_MSG:
            self.is_up_to_date = True
        elif event == LogEvent.JOB_ERROR:
            self.failed.add(vars(record)["jobid"])
        elif getattr(record, "exception", None) == "MissingRuleException":
            example = self.folder.shown / "report.html"
            record.msg = f"{record.msg}\nA target is a rule, or a file such as {example}. --summary lists them."
        if not self.is_speaking or settings.verbose:
            return True
        if record.levelno >= logging.ERROR:
            self.held_back.append(record)  # most only repeat what the closing list says once
        return record.levelno == logging.WARNING

    def _tell(self, text: str) -> None:
        """A dry run's summary is its product, so it goes to stdout, as Snakemake's listing does."""
        if not self.workflow.output_settings.dryrun:
            say(text)
            return
        with suppress(OSError):
            print(text, flush=True)

    def start(self) -> None:
        say(plan.in_brief(self.config, self.jobs, self.folder.root, self.inner_logs))
        checks = [job for job in self.jobs if job.name == "check"]  # it lists the datasets
        self.meter = Meter(self.progress, lambda: not all(map(self.workflow.dag.finished, checks)))
        if Quietness.PROGRESS not in (self.workflow.output_settings.quiet or ()):  # Snakemake then reports no job's end
            threading.Thread(target=self.meter.show, daemon=True).start()
        # On import, polars takes over SIGINT in a way that leaves the waiting scheduler deaf to Ctrl-C.
        signal.signal(signal.SIGINT, self._interrupt if self.workflow.local_exec else signal.default_int_handler)

    def _end_progress(self) -> None:
        self.has_ended = True
        self.meter.stop()

    def _interrupt(self, *_: Any) -> None:
        # Files appear whole or not at all, so there is no need to wait for the running jobs.
        os.write(2, b"\nInterrupted. The same command resumes the run.\n")
        self.folder.release()
        os._exit(130)

    def _said(self, jobs: list[Any]) -> dict[str, tuple[str, str]]:
        """By log: the record, and what its job said first."""
        logs = {log: record for job in jobs for log, record in self.inner_logs(job).items()}
        logs |= {
            str(job.log[0]): str(job.output[0]) for job in jobs if job.log and job.output and not self.inner_logs(job)
        }
        return {log: (logs[log], said) for log in sorted(logs) if (said := first_paragraph(log))}

    def succeed(self) -> None:
        self._end_progress()
        warned = {log: said for log, (_, said) in self._said(self.jobs).items() if said.startswith(WARNING)}
        for warning, count in Counter(warned.values()).most_common(3):
            log = next(log for log, said in warned.items() if said == warning)
            say(f"{warning} (See {log}{f' and {count - 1:,} more' * (count > 1)}.)")
        say(f"Finished in {tqdm.format_interval(time.monotonic() - self.progress.began)}.")
        self._show_results()

    def _show_results(self) -> None:
        if (
            any(job.name == "report_page" for job in self.workflow.dag.jobs)
            and (self.folder.root / "report.html").exists()
        ):
            where = f"Results are in {self.folder.shown}. Start with {self.folder.shown / 'report.html'}"
            print(f"\n{read_record(self.folder.root / '.state/tables.json')['closing']}\n\n{where}", flush=True)

    def fail(self) -> None:
        self._end_progress()
        if has_lost_a_worker():
            say("A worker was killed, perhaps for lack of memory. To resume, run again with fewer --cores.")
            return
        dag = self.workflow.dag
        failed = [job for job in dag.needrun_jobs() if job.jobid in self.failed]
        causes = {log: found for log, found in self._said(failed).items() if found[1].startswith((BAD_INPUT, FAILED))}
        if bad_input := [said.removeprefix(BAD_INPUT) for _, said in causes.values() if said.startswith(BAD_INPUT)]:
            refuse("\n".join(dict.fromkeys(bad_input)))
        if not failed or any(causes.keys().isdisjoint([*job.log, *self.inner_logs(job)]) for job in failed):
            self._show_held_back()  # a job was stopped from outside, perhaps for memory or time
        say(_failure_list(causes, self.folder.shown, any(job.name == "tables" for job in dag.needrun_jobs())))

    def _show_held_back(self) -> None:
        for record in self.held_back:
            logger.callHandlers(record) if logger.handlers else say(record.getMessage())

    def _at_exit(self) -> None:
        if self.is_speaking and not (self.has_ended or self.guard.has_refused):
            self._show_held_back()
            if self.is_up_to_date:
                self._tell("Nothing to do: the requested results are up to date.")
                if not self.workflow.output_settings.dryrun:
                    self._show_results()


def _failure_list(causes: dict[str, tuple[str, str]], root: Path, lacks_tables: bool) -> str:
    lines = [f"\n{len(causes):,} job(s) failed:"] if causes else []
    for log, (record, said) in list(causes.items())[:MOST_LISTED]:
        lines += [f"  {record}", f"    {said.removeprefix(FAILED)}", f"    Log: {log}"]
    if len(causes) > MOST_LISTED:
        lines.append(f"  ... and {len(causes) - MOST_LISTED:,} more, with their logs in {root / 'logs'}")
    # Forcing again would redo what has just succeeded.
    command = [word for word in sys.argv if word not in ("-F", "--forceall")]
    if command[0].endswith("__main__.py"):
        command[:1] = [sys.executable, "-m", "snakemake"]
    not_built = ", and its tables were not built" * lacks_tables
    lines += [f"The study is not complete{not_built}. This redoes only what is missing:", f"  {shlex.join(command)}"]
    return "\n".join(lines)
