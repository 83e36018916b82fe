"""One dataset's best method, signature and model."""

from foldsift.core.files import write_file
from foldsift.jobs.gathering import gathered
from foldsift.jobs.logs import job
from foldsift.jobs.records import load_dataset, read_record, write_record
from foldsift.report.formats import to_tsv
from foldsift.study import conclusions
from foldsift.study.design import Design
from foldsift.study.scores import FoldRecords


@job
def headline(dataset: str, folds: str, design: Design, out: str) -> None:
    write_record(out, conclusions.headline(load_dataset(dataset), design, FoldRecords(**gathered(folds))))


@job
def signature(dataset: str, folds: str, headline: str, design: Design, record: str, table: str, model: str) -> None:
    found = conclusions.signature(load_dataset(dataset), design, FoldRecords(**gathered(folds)), read_record(headline))
    write_file(table, to_tsv(found.table))
    found.model.save(model)
    write_record(record, found.to_record())
