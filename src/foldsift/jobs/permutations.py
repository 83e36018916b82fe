"""One permutation of one dataset's labels."""

from foldsift.jobs.logs import job
from foldsift.jobs.records import load_dataset, write_record
from foldsift.study import nested
from foldsift.study.design import Design


@job
def permute(dataset: str, design: Design, number: int, out: str) -> None:
    write_record(out, nested.permute(load_dataset(dataset), design, number))
