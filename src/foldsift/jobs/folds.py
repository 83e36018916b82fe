"""The steps of one fold."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from foldsift.core.files import creating
from foldsift.jobs.logs import job
from foldsift.jobs.records import load_dataset, read_record, write_record
from foldsift.methods.preparation import Preparation
from foldsift.methods.registry import Spec
from foldsift.study import procedure

Inputs = Mapping[str, Any]  # a rule's named inputs: dataset, split, and preparation unless that is `none`


_this_thread = threading.local()


def _fold(inputs: Inputs) -> procedure.Fold:
    """A thread keeps its last fold, whose prepared matrix the next job is likely to need."""
    paths = [Path(inputs[name]) for name in ("dataset", "split", "preparation") if inputs[name]]
    key = [(path.absolute(), path.stat().st_mtime_ns) for path in paths]
    if getattr(_this_thread, "key", None) != key:
        _this_thread.fold, _this_thread.key = _load_fold(inputs), key
    return _this_thread.fold


def _load_fold(inputs: Inputs) -> procedure.Fold:
    preparation = None
    if inputs["preparation"]:
        with np.load(inputs["preparation"]) as stored:
            preparation = Preparation(**{key: value[()] for key, value in stored.items()})
    return procedure.Fold(load_dataset(inputs["dataset"]), read_record(inputs["split"]), preparation)


@job
def split(dataset: str, seed: int, place: tuple[int, int], n_folds: int, out: str) -> None:
    """`place` is the repeat, and the fold's number in it."""
    write_record(out, procedure.split(load_dataset(dataset), seed, *place, n_folds))


@job
def prepare(dataset: str, split: str, out: str) -> None:
    with creating(out) as file:
        np.savez(file, **vars(procedure.Fold(load_dataset(dataset), read_record(split)).training.preparation))


@job
def chains(inputs: Inputs, search: Spec, out: str) -> None:
    write_record(out, _fold(inputs).search(search))


@job
def select(inputs: Inputs, selector: Spec, out: str) -> None:
    write_record(out, _fold(inputs).select(selector, read_record(inputs["chains"]) if inputs["chains"] else None))


@job
def evaluate(inputs: Inputs, learner: Spec, out: str) -> None:
    selection = inputs.get("selection")
    write_record(out, _fold(inputs).evaluate(learner, read_record(selection) if selection else None))
