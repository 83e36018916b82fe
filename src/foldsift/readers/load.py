"""From any supported file to a table, and from a table to a dataset."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError, listing
from foldsift.readers import features, kinds, labels, limits, names, quality
from foldsift.readers.design import with_batches, with_covariates
from foldsift.readers.formats import cls, frame
from foldsift.readers.groups import find_groups
from foldsift.readers.options import Options, Request
from foldsift.readers.sheet import feature_names, join_sheet, read_sheet
from foldsift.readers.table import Table
from foldsift.readers.text.lines import read_lines


def read_dataset(path: Any, **options: Any) -> Dataset:
    """Read a two-class dataset from any supported file, or a DataFrame. Raises `InputError` with what to change.

    The options are those of a dataset's keys in the config that concern reading, such as `label` and `samples`.
    """
    settings = Options.given(options)
    table = read_table(path, settings)
    with blaming(path):
        return replace(to_dataset(table, settings), name="data" if kinds.is_frame(path) else kinds.name_of(path))


@contextmanager
def blaming(source: Any) -> Iterator[None]:
    """Name the file in any error from reading it."""
    path = "The DataFrame" if kinds.is_frame(source) else source
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path}: cannot open it ({error.strerror}). Check the path.") from None
    except MemoryError:
        raise
    except Exception as error:  # each format's library has its own kinds
        raise InputError(
            f"{path}: it is damaged, or not in the format that its name suggests ({error}). Save or download it again."
        ) from error


@contextmanager
def noting(table: Table) -> Iterator[None]:
    """Keep a problem for later, and go on to look for more."""
    try:
        yield
    except InputError as error:
        table.problems.append(str(error))


def refuse_problems(table: Table) -> None:
    if len(problems := table.problems) > 1:
        raise InputError(
            f"it has {len(problems)} problems." + "".join(f"\n- {text[0].upper()}{text[1:]}" for text in problems)
        )
    if problems:
        raise InputError(problems[0])


def read_table(source: Any, options: Options, feature_ids: Collection[str] = ()) -> Table:
    """The values and annotations, with the sample sheet joined and the transforms applied. It may have `problems`."""
    if not (kinds.is_frame(source) or isinstance(source, str | PathLike)):
        raise InputError(f"The data must be a path or a DataFrame, not a {type(source).__name__}.")
    beside = options.samples
    if beside is None and not kinds.is_frame(source) and kinds.suffix_of(Path(source)) == ".gct":
        beside = kinds.companion(Path(source))
    is_cls = isinstance(beside, str | Path) and kinds.suffix_of(Path(beside)) == ".cls"
    with blaming(beside):
        sheet = {} if beside is None or is_cls else read_sheet(beside, options.label or "class")
    request = Request(options, sheet, {name.casefold() for name in feature_ids})
    with blaming(source):
        table = _read(source, request)
    if is_cls:
        with blaming(beside):
            cls.add_labels(Path(beside), table)
    with blaming(source):
        table = _tidied(_without_excluded(table, request))
        table = join_sheet(table, request) if sheet else table
        with noting(table):
            table.names = feature_names(table, options.names)
        with noting(table):
            quality.transform(table, options)
    table.annotations = {
        title: cells for title, cells in table.annotations.items() if names.find(title, options.exclude) is None
    }
    return table


def _read(source: Any, request: Request) -> Table:
    if kinds.is_frame(source):
        return frame.read(source, request)
    path = Path(source)
    if reader := "spectra" if path.is_dir() else kinds.READERS.get(kinds.suffix_of(path)):
        path.stat()
        return import_module(f"foldsift.readers.formats.{reader}").read(path, request)
    lines = read_lines(path)
    start = " ".join(line[:200_000] for _, line in lines[:3]).lower()
    reader = next((reader for word, reader in kinds.SIGNATURES.items() if word.lower() in start), "delimited")
    return import_module(f"foldsift.readers.formats.{reader}").read(path, request, lines)


def _without_excluded(table: Table, request: Request) -> Table:
    options = request.options
    if not (options.exclude or options.include):
        return table
    places = (
        table.features,
        table.samples,
        table.annotations,
        request.sheet,
        *request.sheet.values(),
        *table.set_aside.values(),
    )
    known = {name.casefold() for place in places for name in place}
    for key, given in (("exclude", options.exclude), ("include", options.include)):
        if unknown := [name for name in given if name.casefold() not in known]:
            table.problems.append(f"`{key}` names {listing(unknown)}, but there is no such column, feature or sample.")
    excluded = {name.casefold() for name in options.exclude}
    features, samples = (
        np.array([name.casefold() not in excluded for name in ids], bool) for ids in (table.features, table.samples)
    )
    return table.only_features(features, "excluded").only_samples(samples)


def _tidied(table: Table) -> Table:
    limits.check_size(*table.X.shape)
    if not table.X.size:
        raise InputError("it holds no numeric features. Check that this is the data file, and not the sample sheet.")
    counts = Counter(table.samples)
    if "" in counts:
        table.problems.append(f"sample number {table.samples.index('') + 1} has no ID. Give it one, or remove it.")
    if repeated := [sample for sample, count in counts.items() if count > 1 and sample]:
        table.problems.append(
            f"the sample IDs {listing(repeated)} occur more than once. Give each sample its own ID. "
            "If these name patients, pass their column as --group (in a config, group)."
        )
        table.samples = names.told_apart(table.samples)
    ids = names.told_apart(table.features)
    if renamed := [new for old, new in zip(table.features, ids, strict=True) if old != new]:
        table.notes.append(
            f"{len(renamed)} repeated or blank feature ID(s) were numbered in order: {listing(renamed, 3)}."
        )
    if dates := list(filter(names.DATE.fullmatch, table.features)):
        table.notes.append(
            f"Warning: these feature IDs look like dates that a spreadsheet made of gene names: {listing(dates, 30)}. "
            "They are kept as they are."
        )
    return replace(table, features=ids, ids_in_file=table.features)


def to_dataset(table: Table, options: Options) -> Dataset:
    label, y, classes = options.label or table.label, None, ("", "")
    with noting(table):
        if (values := labels.annotation(table, label)) is None:
            raise labels.no_such_label(table, label)
        y, classes = labels.two_classes(values, table.samples, label, options)
        if left_out := Counter(value or "blank" for value in compress(values, y < 0)):
            table.notes.append(f"{left_out.total()} sample(s) in neither class were left out: {listing(left_out)}.")
        if len(merged := dict.fromkeys(compress(values, y == 0))) > 1:
            table.notes.append(f"The class {classes[0]!r} is made of {listing(merged, 12)}.")
        table, y = table.only_samples(y >= 0), y[y >= 0]
        is_copy = features.class_copies(table.X, y)
        wanted = [*options.include, *table.coded]
        is_copy[is_copy] = [names.find(name, wanted) is None for name in compress(table.features, is_copy)]
        table = table.only_features(~is_copy, features.CLASS_COPY)
    groups, reasons = find_groups(table, options, 0 if y is None else int(np.bincount(y).min()))
    if y is None:
        refuse_problems(table)
    assert y is not None
    transform = {"log": options.log, "zero_is_missing": table.zero_is_missing}
    notes = all_notes(table) + reasons
    data = Dataset(
        table.X, y, groups, table.samples, table.features, classes, notes, transform, options.label,
        names=table.names, annotations=table.annotations, feature_annotations=table.feature_annotations,
        blanks_are_low=table.blanks_are_low, prepare=options.prepare,
    )  # fmt: skip
    with noting(table):
        data = with_batches(data, options.batch)
    with noting(table):
        data = with_covariates(data, list(options.covariates))
    refuse_problems(table)
    return data


def all_notes(table: Table) -> list[str]:
    set_aside = [f"Set aside ({reason}): {listing(found)}." for reason, found in table.set_aside.items()]
    if table.set_aside.keys() & {
        features.SERIAL,
        features.CLINICAL,
        features.CUT_OFF,
        features.UNLIKE,
        features.CLASS_COPY,
    }:
        set_aside.append("To make one of these a feature after all, use --include (in a config, include).")
    return table.notes + set_aside + quality.scale_note(table.X, table.samples)
