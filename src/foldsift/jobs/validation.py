"""Scoring a dataset's validation cohort."""

from typing import Any

from foldsift.core.errors import located
from foldsift.jobs.logs import job
from foldsift.jobs.records import load_dataset, write_record
from foldsift.study import validation
from foldsift.study.model import Model


@job
def validate(dataset: str, model: str, cohort: dict[str, Any], sheet: str | None, out: str) -> None:
    table = validation.read_cohort(load_dataset(dataset), cohort, sheet)
    with located("The validation cohort"):
        write_record(out, validation.validate(Model.load(model), table, cohort.get("recentre", False)))
