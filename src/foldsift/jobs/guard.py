"""Holding the output folder from just before a run's first job to its end."""

import atexit
import logging
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from foldsift.core.errors import InputError
from foldsift.core.files import on_disk, write_file
from foldsift.jobs.config import Config
from foldsift.jobs.data import write_receipt
from foldsift.jobs.folder import SAVED_CONFIG, STATE, Folder
from foldsift.jobs.logs import say
from foldsift.jobs.stamps import Stamp, dataset_and_receipt
from foldsift.report.figures import figure_files


def refuse(message: object) -> NoReturn:
    say(str(message))
    sys.exit(2)


class Guard(logging.Filter):
    """It waits for the event with which Snakemake announces its jobs, since a module's `onstart` is never run.

    `undeclared` gives the files that a job writes beside its declared output.
    """

    def __init__(
        self, workflow: Any, config: Config, root: Path, stamps: list[Stamp], undeclared: Callable[[Any], Iterable[str]]
    ) -> None:
        super().__init__()
        self.workflow, self.config, self.stamps, self.undeclared = workflow, config, stamps, undeclared
        self.folder, self.has_refused = Folder(root), False
        logger.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        if getattr(record, "event", None) == LogEvent.RUN_INFO:
            try:
                self._take()
            except InputError as error:
                self.has_refused = True
                refuse(error)
        return True

    def _take(self) -> None:
        config, folder = self.config, self.folder
        if not config["overwrite"]:
            folder.require_same_study(config.origins, config.data_files)
        if self.workflow.dryrun or not (names := self._names()):
            return
        folder.lock()
        if self.workflow.touch:  # it replaces nothing, and an edited file must stay known as one
            names = [name for name in names if name not in folder.files or not folder.is_edited(name)]
        folder.claim(
            [name for name in names if not name.startswith(STATE)],
            config.data_files,
            config["overwrite"],
        )
        atexit.register(folder.release)
        if self.workflow.touch:
            self._pretend_checked()
        elif config["save_config"] and not folder.origins:  # even if the run is refused, there is a config to edit
            write_file(folder.root / SAVED_CONFIG, config.as_saved(folder.root))

    def _names(self) -> list[str]:
        """Every file in the folder that this run may write."""
        jobs, start = list(self.workflow.dag.needrun_jobs()), f"{os.path.abspath(self.folder.root)}{os.sep}"  # noqa: PTH100
        paths = [os.path.abspath(path) for job in jobs for path in (*job.output, *job.log, *self.undeclared(job))]  # noqa: PTH100
        names = [path.removeprefix(start) for path in paths if path.startswith(start)]
        if "report.html" in names:
            names += figure_files(map(on_disk, self.config["datasets"]))
        return names + [SAVED_CONFIG] * (self.config["save_config"] and f"{STATE}/check.json" in names)

    def _pretend_checked(self) -> None:
        """--touch creates no file, but without their stamps the results would be out of date again."""
        for stamp in self.stamps:
            stamp.write(self.folder.root)
            dataset, receipt = dataset_and_receipt(self.folder.root, stamp.name)
            if stamp.kind == "dataset" and dataset.exists():
                write_receipt(self.config["datasets"][stamp.name], dataset, receipt)
