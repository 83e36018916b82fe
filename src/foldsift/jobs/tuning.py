"""Settings for thousands of jobs that take milliseconds. Snakemake's command line cannot express them."""

import gc
import logging
from typing import Any

from snakemake.logging import logger

NO_NEWS = "Assuming unrestricted shared filesystem usage."


def tune(workflow: Any) -> None:
    gc.freeze()  # the modules live to the end

    def before_scheduling(record: logging.LogRecord) -> bool:
        # The executor is chosen after the Snakefile is read, and `onstart` comes too late.
        if workflow.executor_plugin and workflow.local_exec and workflow.scheduler is None:
            # Under any rate limit, each job that ends leaves a timer behind that wakes the scheduler every second.
            # Each time it wakes, it looks at the input files of all the ready jobs in its sample.
            settings = workflow.scheduling_settings
            settings.max_jobs_per_timespan, settings.subsample = None, settings.subsample or workflow.cores
        return record.msg != NO_NEWS

    logger.addFilter(before_scheduling)
