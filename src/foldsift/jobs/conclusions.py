"""One dataset's best method, signature and model."""

from collections.abc import Mapping

from foldsift.core.files import write_file
from foldsift.jobs.gathering import gathered
from foldsift.jobs.logs import job
from foldsift.jobs.records import load_dataset, read_record, write_record
from foldsift.report.formats import to_tsv
from foldsift.study import conclusions
from foldsift.study.design import Design
from foldsift.study.headline import headline as pick_methods
from foldsift.study.scores import FoldRecords


@job
def headline(dataset: str, folds: str, design: Design, out: str) -> None:
    write_record(out, pick_methods(load_dataset(dataset), design, FoldRecords(**gathered(folds))))


@job
def quick_test(dataset: str, seed: int, out: str) -> None:
    write_record(out, conclusions.quick_test(load_dataset(dataset), seed))


@job
def signature(inputs: Mapping[str, str], design: Design, outputs: Mapping[str, str]) -> None:
    data, folds = load_dataset(inputs["dataset"]), FoldRecords(**gathered(inputs["folds"]))
    tested = read_record(inputs["quick_test"]) if inputs["quick_test"] else None
    found = conclusions.signature(data, design, folds, read_record(inputs["headline"]), tested)
    write_file(outputs["table"], to_tsv(found.table))
    write_file(outputs["samples"], to_tsv(found.samples))
    write_file(outputs["formula"], found.record["formula"])
    found.model.save(outputs["model"])
    write_record(outputs["record"], found.record)
