"""The steps of one fold."""

from foldsift.jobs.logs import job
from foldsift.jobs.records import load_dataset, read_record, write_record
from foldsift.methods.registry import Spec
from foldsift.study import procedure


def _fold(dataset: str, split: str) -> procedure.Fold:
    return procedure.Fold(load_dataset(dataset), read_record(split))


@job
def split(dataset: str, seed: int, place: tuple[int, int], n_folds: int, out: str) -> None:
    """`place` is the repeat, and the fold's number in it."""
    write_record(out, procedure.split(load_dataset(dataset), seed, *place, n_folds))


@job
def chains(dataset: str, split: str, search: Spec, out: str) -> None:
    write_record(out, _fold(dataset, split).search(search))


@job
def select(dataset: str, split: str, chains: str | None, selector: Spec, out: str) -> None:
    write_record(out, _fold(dataset, split).select(selector, read_record(chains) if chains else None))


@job
def evaluate(dataset: str, split: str, selection: str | None, learner: Spec, out: str) -> None:
    write_record(out, _fold(dataset, split).evaluate(learner, read_record(selection) if selection else None))
