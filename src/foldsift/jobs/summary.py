"""The tables and the report."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from foldsift.core.dataset import Dataset
from foldsift.core.files import on_disk, write_file
from foldsift.jobs.gathering import gathered
from foldsift.jobs.logs import job
from foldsift.jobs.records import FORMAT, load_dataset, read_record, write_record
from foldsift.jobs.workers import in_workers
from foldsift.report.closing import closing_words
from foldsift.report.formats import to_tsv
from foldsift.report.printing import PRINTED_TABLES, printed
from foldsift.study.design import Design
from foldsift.study.outcome import Outcome
from foldsift.study.results import Results, versions
from foldsift.study.scores import FoldRecords

Paths = Mapping[str, Any]  # a rule's named inputs; most list one path for each dataset


def table_files(names: list[str]) -> list[str]:
    return [
        f"{name}.{kind}" for name in names for kind in (("tsv", "md", "tex") if name in PRINTED_TABLES else ("tsv",))
    ]


def _results(inputs: Paths, design: Design, names: list[str]) -> Results:
    validations = {Path(path).parent.name: read_record(path) for path in inputs["validations"]}
    outcomes = {
        name: Outcome(
            read_record(inputs["descriptions"][i]),
            FoldRecords(**gathered(inputs["folds"][i])),
            gathered(inputs["difficulty"][i]) if inputs["difficulty"] else {},
            gathered(inputs["permutations"][i]) if inputs["permutations"] else [],
            read_record(inputs["headlines"][i]),
            read_record(inputs["signatures"][i]),
            validations.get(on_disk(name)),
        )
        for i, name in enumerate(names)
    }
    paths = dict(zip(names, inputs.get("datasets", ()), strict=False))
    return Results(design, outcomes, partial(_dataset, paths), versions())


def _dataset(paths: dict[str, str], name: str) -> Dataset:
    return load_dataset(paths[name])


@job
def tables(
    inputs: Paths, design: Design, settings: dict[str, Any], files: list[str], provenance: str, record: str
) -> None:
    """`record` keeps the tables in full precision, so that the report need not compute them again."""
    results = _results(inputs, design, list(settings["datasets"]))
    for file in map(Path, files):
        frame = results.tables[file.stem]
        as_text = {".md": lambda table: table.markdown(), ".tex": lambda table: table.latex()}.get(file.suffix)
        write_file(file, as_text(printed(file.stem, frame)) if as_text else to_tsv(frame))

    sha256 = {
        name: read_record(path)["sha256"] for name, path in zip(results.outcomes, inputs["receipts"], strict=True)
    }
    downloaded = [name for name, source in settings["datasets"].items() if "path" not in source]
    for name, path in zip(downloaded, inputs["downloads"], strict=True):
        sha256[name]["download"] = read_record(path)["sha256"]
    about = {"format": FORMAT, "versions": results.versions, "config": settings, "sha256": sha256}
    write_file(provenance, json.dumps(about, indent=2, ensure_ascii=False, default=str) + "\n")

    frames = {name: frame.to_dict("split", index=False) for name, frame in results.tables.items()}
    write_file(record, json.dumps({"format": FORMAT, "tables": frames, "closing": closing_words(results)}))


@job
def report(inputs: Paths, design: Design, names: list[str], page: str, record: str) -> None:
    """The figures go beside the page. Which there are depends on the data, so `record` lists them."""
    from foldsift.report.page import build_report  # matplotlib is slow to import

    results = _results(inputs, design, names)
    results.tables = {name: pd.DataFrame(**frame) for name, frame in read_record(inputs["tables"])["tables"].items()}
    files = build_report(results, in_workers if len(names) > 1 else map)
    for name, content in files.items():
        write_file(Path(page).parent / name, content)
    write_record(record, {"written": list(files)})
