"""One start of the workflow. The Snakefile asks this for paths, inputs and the work itself."""

import fcntl
import os
import shlex
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from snakemake.io import ancient
from snakemake.logging import logger

from foldsift import records
from foldsift.config import load_config
from foldsift.errors import InputError
from foldsift.records import Store, log_of
from foldsift.running import worker
from foldsift.running.console import Console, say
from foldsift.running.plan import PLAIN_TABLES, PRINTED_TABLES, Plan, Task, table_files

# Written at every start, so that it is newer than any result. See `Session.needs`.
STARTED = ".state/started"
LOCK = ".state/lock"


def refuse(message: object) -> NoReturn:
    say(str(message))
    sys.exit(2)


class Session:
    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self.workflow, self.dry_run = workflow, workflow.output_settings.dryrun
        self.failures: dict[str, str] = {}
        self.console = Console(self._nothing_to_do)
        try:
            self.config = load_config(config, list(dict.fromkeys(map(str, workflow.configfiles))))
            self.plan = Plan(self.config)
            self.output = os.path.normpath(Path(self.config["output"]).expanduser())
            self.store = Store(self.output)
            if workflow.is_main_process and (self.store.root.exists() or not self.dry_run):
                self._claim_folder()
        except InputError as error:
            refuse(error)
        if workflow.is_main_process and workflow.modifier.is_main_snakefile() and not self.dry_run:
            self.console.quiet = not workflow.output_settings.verbose
            logger.addFilter(self.console)

    def _claim_folder(self) -> None:
        """The lock ends with the process, however that ends, so there is never one to clear."""
        try:
            (self.store.root / LOCK).parent.mkdir(parents=True, exist_ok=True)
            self._lock = (self.store.root / LOCK).open("a")
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self.store.write_text(STARTED, f"{time.time_ns()}\n")
            # Were it missing, Snakemake would redo every job that waits for it.
            if not (self.store.root / records.CHECKED).exists():
                self.store.write_text(records.CHECKED, "")
        except BlockingIOError:
            if not self.dry_run:
                raise InputError(
                    f"Another run is writing to {self.output}. Wait for it, or choose another output."
                ) from None
        except OSError as error:
            raise InputError(
                f"Cannot write to {self.output} ({error.strerror}). Make room, or choose another output."
            ) from None
        if self.dry_run:
            self._lock.close()

    @cached_property
    def pending(self) -> dict[str, Task]:
        """The tasks that were out of date at the start."""
        stale = {record for record, task in self.plan.tasks.items() if not self._is_current(task)}
        if stale:
            stale |= {records.CHECKED, records.TABLES}
        return {record: task for record, task in self.plan.tasks.items() if record in stale}

    def _is_current(self, task: Task) -> bool:
        return self.store.key_of(task.record) == task.key and all(
            (self.store.root / name).exists() for name in task.files
        )

    def path(self, name: str) -> str:
        return os.path.normpath(f"{self.output}/{name}")

    def log(self, record: str) -> str:
        return self.path(log_of(record))

    def files(self, record: str) -> list[str]:
        return [self.path(name) for name in (record, *self.plan.tasks[record].files)]

    def needs(self, pattern: str) -> Callable[[Any], list[str]]:
        """The input function of the rule that writes the records named by `pattern`.

        Keys decide what is redone, not clocks. A task that is up to date takes its inputs as
        ancient. One that is not follows the check, which runs whenever anything is out of date;
        the tasks up to the check follow STARTED. The tables also follow a job that was forced.
        """

        def inputs(wildcards: Any) -> list[str]:
            task = self.plan.tasks[pattern.format(**wildcards)]
            names = list(task.needs)
            if records.CHECKED not in names and (self.store.root / STARTED).exists():
                names.append(STARTED)
            if task.record in self.pending:
                return [self.path(name) for name in names]
            followed = set(names) - {records.CHECKED} if task.job == "tables" else set()
            return [self.path(name) if name in followed else ancient(self.path(name)) for name in names]

        return inputs

    def run(self, pattern: str, wildcards: Any) -> None:
        task = self.plan.tasks[pattern.format(**wildcards)]
        try:
            worker.run_task(task, self.store)
        except worker.JobError as error:
            self.failures[task.record] = str(error)
            raise
        if task.job == "check":
            self._describe_datasets()

    def start(self) -> None:
        shutil.rmtree(self.store.root / records.STAGING, ignore_errors=True)
        stale = [log_of(record) for record in self.pending]
        if records.TABLES in self.pending:
            stale += [records.TABLES, *table_files(PLAIN_TABLES + PRINTED_TABLES)]
        for name in stale:
            (self.store.root / name).unlink(missing_ok=True)

        config, counts = self.config, Counter(task.job for task in self.pending.values())
        say(
            f"Study: {len(config['datasets'])} dataset(s) x {len(config.folds)} folds x "
            f"{len(config.selectors)} selector(s) x {len(config.learners)} learner(s).\n"
            f"Out of date: {counts['select']:,} selections and {counts['evaluate']:,} evaluations. "
            f"This run has {self.console.total:,} jobs."
        )
        self.console.start_progress()
        if self.workflow.local_exec:
            signal.signal(signal.SIGINT, self._interrupt)

    def _interrupt(self, *_: Any) -> None:
        # Files appear whole or not at all, so there is no need to wait for the running jobs.
        os.write(2, b"\nInterrupted. The same command resumes the run.\n")
        os._exit(130)

    def _describe_datasets(self) -> None:
        for name in self.config["datasets"]:
            facts = self.store.read(records.DESCRIPTION.format(dataset=name))
            classes = ", ".join(f"{count} {label}" for label, count in facts["classes"].items())
            shape = f"{facts['samples']:,} samples ({classes}) x {facts['features']:,} features"
            say(f"  {name}: {shape}; positive: {facts['positive']}")
            for note in facts["notes"]:
                say(f"    {note}")

    def _logged(self, kind: str) -> dict[str, str]:
        """The first paragraph of each of this run's logs that starts with `kind`."""
        logs = {record: self.store.root / log_of(record) for record in self.pending}
        starts = {
            record: log.read_text("utf-8").partition("\n\n")[0].strip() for record, log in logs.items() if log.exists()
        }
        return {record: start for record, start in starts.items() if start.startswith(kind)}

    def _nothing_to_do(self) -> None:
        say("Nothing to do: the requested results are up to date.")
        self._show_results()

    def succeed(self) -> None:
        self.console.stop_progress()
        for record, warning in list(self._logged(worker.WARNING).items())[:3]:
            say(f"{warning} (see {self.log(record)})")
        say(f"Finished in {self.console.elapsed}.")
        self._show_results()

    def _show_results(self) -> None:
        if self._is_current(self.plan.tasks[records.TABLES]):
            print(f"\n{self.store.read(records.TABLES)['closing']}\n\nResults are in {self.output}", flush=True)
        else:
            say("The tables are not built yet. Run without a target to finish the study.")

    def fail(self) -> None:
        self.console.stop_progress()
        failures = dict(sorted((self._logged(worker.FAILED) | self.failures).items()))
        bad_input = [
            cause.removeprefix(worker.BAD_INPUT) for cause in failures.values() if cause.startswith(worker.BAD_INPUT)
        ]
        if bad_input:
            refuse("\n".join(dict.fromkeys(bad_input)))
        say(f"\n{len(failures):,} job(s) failed:")
        for record, cause in failures.items():
            say(f"  {self.path(record)}\n    {cause.removeprefix(worker.FAILED)}\n    Log: {self.log(record)}")
        say(f"No tables were built. This redoes only what is missing, then the tables:\n  {shlex.join(sys.argv)}")
