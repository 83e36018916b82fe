"""Draw the figures and write the report."""

from functools import partial
from typing import Any

from foldsift import records
from foldsift.jobs.inputs import load_dataset
from foldsift.records import Store
from foldsift.report.page import build_report
from foldsift.summary.study import Study


def run(store: Store, grid: dict[str, Any], selectors: dict[str, Any], learners: dict[str, Any]) -> dict[str, Any]:
    provenance = store.read(records.PROVENANCE)
    files = build_report(Study(store, **grid), partial(load_dataset, store), provenance, selectors, learners)
    for name, content in files.items():
        with store.creating(name) as file:
            file.write(content)
    return {"written": list(files)}
