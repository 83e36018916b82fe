"""One start of the workflow. The Snakefile asks this for paths, inputs and the work itself."""

import atexit
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from snakemake.io import ancient
from snakemake.logging import logger

from foldsift import records
from foldsift.config import load_config
from foldsift.errors import InputError
from foldsift.records import Store, log_of
from foldsift.running import messages, worker
from foldsift.running.batches import Batches
from foldsift.running.console import Console, say
from foldsift.running.folder import SAVED_CONFIG, Folder
from foldsift.running.plan import SUMMARIES, Plan, Task

STARTED = ".state/started"  # written at every start, so it is newer than any result
FIGURES = ("methods", "roc", "permutations", "optimism", "search", "frequency", "signature", "spectrum")


def refuse(message: object) -> NoReturn:
    say(str(message))
    sys.exit(2)


class Session:
    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self.workflow, dry_run = workflow, workflow.output_settings.dryrun
        self.failures: dict[str, str] = {}
        self.console = Console(self._nothing_to_do)
        try:
            self.config = load_config(config, list(dict.fromkeys(map(str, workflow.configfiles))))
            self.plan = Plan(self.config)
            self.store = Store(os.path.normpath(Path(self.config["output"]).expanduser()))
            self.batches = Batches(self.plan, self.store)
            self.folder = Folder(self.store.root)
            if workflow.is_main_process and not self.config["overwrite"]:
                self.folder.require_same_study(self.config.origins)
            if workflow.is_main_process and (self.store.root / STARTED).parent.exists():
                self.store.write_text(STARTED, f"{time.time_ns()}\n")
                if not (self.store.root / records.CHECKED).exists():
                    self.store.write_text(records.CHECKED, "")
        except InputError as error:
            refuse(error)
        if workflow.is_main_process and workflow.modifier.is_main_snakefile() and not dry_run:
            self.console.quiet = not workflow.output_settings.verbose
            logger.addFilter(self.console)

    @cached_property
    def pending(self) -> dict[str, Task]:
        """The tasks that were out of date at the start."""
        tasks = self.plan.tasks
        stale = {record for record, task in tasks.items() if not worker.is_current(task, self.store)}
        for record, task in tasks.items():
            if task.job in SUMMARIES and not stale.isdisjoint(task.needs.keys() - {records.CHECKED}):
                stale.add(record)
        return {record: task for record, task in tasks.items() if record in stale or (stale and task.job == "check")}

    @property
    def is_batched(self) -> bool:
        return self.workflow.non_local_exec or "batch" in self.workflow.resource_settings.overwrite_threads

    def path(self, name: str) -> str:
        return str(self.store.root / name)

    def log(self, record: str) -> str:
        return self.path(log_of(record))

    def files(self, record: str) -> list[str]:
        return [self.path(name) for name in (record, *self.plan.tasks[record].files)]

    def needs(self, pattern: str) -> Callable[[Any], list[str]]:
        """The input function of the rule that writes the records named by `pattern`.

        Keys decide what is redone, not clocks. A task that is up to date takes its inputs as
        ancient. One that is not follows the check, which runs whenever anything is out of date;
        the tasks up to the check follow STARTED. Summaries also follow a job that was forced.
        """

        def inputs(wildcards: Any) -> list[str]:
            task = self.plan.tasks[pattern.format(**wildcards)]
            names = self._through_batches(task.needs) if self.is_batched and not task.strand else list(task.needs)
            if records.CHECKED not in names and (self.store.root / STARTED).exists():
                names.append(STARTED)
            if task.record in self.pending:
                return [self.path(name) for name in names]
            followed = set(names) - {records.CHECKED} if task.job in SUMMARIES else set()
            return [self.path(name) if name in followed else ancient(self.path(name)) for name in names]

        return inputs

    def batch_needs(self, wildcards: Any) -> list[str]:
        tasks = self.batches.tasks(wildcards.batch)
        inside = {task.record for task in tasks}
        needs = [need for task in tasks for need in task.needs if need not in inside]
        return [self.path(name) for name in self._through_batches(needs)]

    def _through_batches(self, needs: Iterable[str]) -> list[str]:
        """A record that a batch makes is replaced by that batch, or left out if it is up to date."""
        batch_of = self.batches.batch_of
        names = [
            records.BATCH.format(batch=batch_of[need]) if need in batch_of else need
            for need in needs
            if need not in batch_of or need in self.pending
        ]
        return list(dict.fromkeys(names))

    def run(self, pattern: str, wildcards: Any) -> None:
        task = self.plan.tasks[pattern.format(**wildcards)]
        try:
            worker.run_task(task, self.store)
        except worker.JobError as error:
            self.failures[task.record] = str(error)
            raise
        if task.job == "check":
            say(messages.datasets_read(self.config, self.store))
            self._remove_outdated_summaries()

    def _remove_outdated_summaries(self) -> None:
        """Another config's tables must not outlast a run that fails. Bad input stops before this, and loses nothing."""
        if records.REPORT in self.pending and self.store.key_of(records.REPORT):
            self.folder.remove(self.store.read(records.REPORT)["written"])
        self.folder.remove(self.plan.outdated_summaries(self.pending))

    def run_batch(self, batch: str, threads: int) -> None:
        self.batches.run(batch, threads)
        self.store.write_text(records.BATCH.format(batch=batch), "{}\n")

    def _take_folder(self) -> None:
        """Everything that can refuse a run comes before its first job."""
        from foldsift.jobs.check import check_classes
        from foldsift.readers.downloads import resolve
        from foldsift.readers.load import read_dataset

        config, tasks = self.config, self.pending.values()
        names = [name for task in tasks for name in (task.record, log_of(task.record), *task.files)]
        stems = ["overall", *(f"{records.on_disk(name)}/{chart}" for name in config["datasets"] for chart in FIGURES)]
        names += [f"figures/{stem}.{kind}" for stem in stems for kind in ("svg", "pdf", "tsv")]
        names = [name for name in names if not name.startswith(".state")] + [SAVED_CONFIG] * config["save_config"]
        self.folder.lock()
        self.folder.claim(names, config.data_files, config["overwrite"])
        atexit.register(self.folder.release)
        if config["save_config"] and not self.folder.origins:
            self.store.write_text(SAVED_CONFIG, config.as_saved(self.store.root))
        for name, source in config["datasets"].items():
            data = read_dataset(**resolve({key: value for key, value in source.items() if key != "published"}))
            check_classes(data, name, config["outer"], config["seed"])
        self.folder.enter_study(config.origins)
        if config["save_config"]:
            self.store.write_text(SAVED_CONFIG, config.as_saved(self.store.root))

    def start(self) -> None:
        try:
            self._take_folder()
        except InputError as error:
            refuse(error)
        self.folder.remove(map(log_of, self.pending))
        say(messages.amount_of_work(self.config, self.pending.values(), self.console.total))
        self.console.start_progress()
        # On import, polars takes over SIGINT in a way that leaves the waiting scheduler deaf to Ctrl-C.
        import_module("polars")
        signal.signal(signal.SIGINT, self._interrupt if self.workflow.local_exec else signal.default_int_handler)
        if self.workflow.local_exec:
            # Each time a job ends, the scheduler stats the inputs of every ready job that it looks at,
            # and its rate limiter starts a timer thread. Together they cost more than most jobs.
            scheduler = self.workflow.scheduler
            scheduler.subsample, scheduler.job_rate_limiter = scheduler.subsample or self.workflow.cores, None

    def _interrupt(self, *_: Any) -> None:
        # Files appear whole or not at all, so there is no need to wait for the running jobs.
        os.write(2, b"\nInterrupted. The same command resumes the run.\n")
        os._exit(130)

    def _nothing_to_do(self) -> None:
        say("Nothing to do: the requested results are up to date.")
        self._show_results()

    def succeed(self) -> None:
        self.console.stop_progress()
        for record, warning in list(messages.logged(self.store, self.pending, worker.WARNING).items())[:3]:
            say(f"{warning} (see {self.log(record)})")
        say(f"Finished in {self.console.elapsed}.")
        self._show_results()

    def _show_results(self) -> None:
        if worker.is_current(self.plan.tasks[records.REPORT], self.store):
            where = f"Results are in {self.store.root}. Start with {self.path(records.PAGE)}"
            print(f"\n{self.store.read(records.TABLES)['closing']}\n\n{where}", flush=True)
        else:
            say("The study is not complete yet. Run without a target to finish it.")

    def fail(self) -> None:
        self.console.stop_progress()
        unfinished = [record for record, task in self.pending.items() if not worker.is_current(task, self.store)]
        causes = dict(sorted((messages.logged(self.store, unfinished, worker.FAILED) | self.failures).items()))
        if bad_input := [cause for cause in causes.values() if cause.startswith(worker.BAD_INPUT)]:
            refuse("\n".join(dict.fromkeys(cause.removeprefix(worker.BAD_INPUT) for cause in bad_input)))
        open_batches = {self.batches.batch_of.get(record) for record in unfinished}
        unexplained = open_batches - {self.batches.batch_of.get(record) for record in causes} - {None}
        logs = [self.console.cluster_logs.get(self.log(records.BATCH.format(batch=batch))) for batch in unexplained]
        say(messages.failure_list(self.store, causes, sorted(filter(None, logs))))
