"""From any supported file to a table, and from a table to a dataset."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError, listing
from foldsift.core.splits import group_codes
from foldsift.readers import kinds, labels, limits, names, quality
from foldsift.readers.formats import cls, frame
from foldsift.readers.options import Options
from foldsift.readers.request import Request
from foldsift.readers.sheet import join_sheet, read_sheet
from foldsift.readers.table import Table
from foldsift.readers.text.lines import read_lines


def read_dataset(path: Any, **options: Any) -> Dataset:
    """Read a two-class dataset from any supported file, or a DataFrame. Raises `InputError` with what to change.

    The options are a dataset's keys in the config: `label`, `positive`, `classes`, `samples`, `group`,
    `id`, `exclude`, `samples_in`, `worksheet`, `decimal`, `log` and `zero_is_missing`.
    """
    settings = Options(**options)
    table = read_table(path, settings)
    with blaming(path):
        return replace(to_dataset(table, settings), name="data" if is_frame(path) else kinds.name_of(path))


def is_frame(source: Any) -> bool:
    return hasattr(source, "iloc")


@contextmanager
def blaming(source: Any) -> Iterator[None]:
    """Name the file in any error from reading it."""
    path = "The DataFrame" if is_frame(source) else source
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


def read_table(path: Any, options: Options, feature_ids: Collection[str] = ()) -> Table:
    """The file's values and annotations, with its sample sheet joined and the transforms applied."""
    path = path if is_frame(path) else Path(path)
    beside = kinds.companion(path) if not is_frame(path) and kinds.suffix_of(path) == ".gct" else None
    sheet_path, sheet = Path(options.samples) if options.samples else beside, None
    if sheet_path and kinds.suffix_of(sheet_path) != ".cls":
        with blaming(sheet_path):
            sheet = read_sheet(sheet_path, options.label or "class")
    sample_ids = {
        cell.casefold() for cells in (sheet or {}).values() if 2 * len(set(cells)) > len(cells) for cell in cells
    }
    request = Request(options, sample_ids - {""}, {name.casefold() for name in feature_ids})
    with blaming(path):
        reader = frame if is_frame(path) else import_module(f"foldsift.readers.formats.{_reader_of(path)}")
        table = reader.read(path, request)
    if sheet_path and sheet is None:
        with blaming(sheet_path):
            table.annotations["class"] = cls.read_labels(sheet_path, len(table.samples))
    with blaming(path):
        table = _tidied(_without(table, options.exclude, sample_ids | {*map(str.casefold, sheet or ())}))
        zero_is_missing = table.zero_is_missing if options.zero_is_missing is None else options.zero_is_missing
        quality.transform(table, options.log, zero_is_missing)
        table.zero_is_missing = zero_is_missing
    if sheet_path and sheet is not None:
        with blaming(sheet_path):
            joined = join_sheet(table, sheet, options)
        table.annotations = joined | {
            title: cells for title, cells in table.annotations.items() if names.find(title, [*joined]) is None
        }
    table.annotations = {
        title: cells for title, cells in table.annotations.items() if names.find(title, options.exclude) is None
    }
    return table


def _reader_of(path: Path) -> str:
    if path.is_dir():
        return "spectra"
    if reader := kinds.READERS.get(kinds.suffix_of(path)):
        path.stat()
        return reader
    start = " ".join(line[:200] for _, line in islice(read_lines(path), 3))
    return next((reader for word, reader in kinds.SIGNATURES.items() if word.lower() in start.lower()), "delimited")


def _rows(table: Table, keep: NDArray) -> Table:
    if keep.all():
        return table
    annotations = {title: list(compress(cells, keep)) for title, cells in table.annotations.items()}
    return replace(table, X=table.X[keep], samples=list(compress(table.samples, keep)), annotations=annotations)


def _without(table: Table, exclude: Collection[str], in_sheet: set[str]) -> Table:
    if not exclude:
        return table
    known = {name.casefold() for name in (*table.features, *table.samples, *table.annotations, *table.left_out)}
    if unknown := [name for name in exclude if name.casefold() not in known | in_sheet]:
        raise InputError(f"`exclude` names {listing(unknown)}, but there is no such column, feature or sample.")
    features, samples = (
        np.array([name.casefold() not in folded for name in ids], bool)
        for folded in [{name.casefold() for name in exclude}]
        for ids in (table.features, table.samples)
    )
    if not features.all():
        table = replace(table, X=table.X[:, features], features=list(compress(table.features, features)))
    return _rows(table, samples)


def _tidied(table: Table) -> Table:
    limits.check_size(*table.X.shape)
    if not table.X.size:
        raise InputError("it holds no numeric features. Check that this is the data file, and not the sample sheet.")
    counts = Counter(table.samples)
    if "" in counts:
        raise InputError(f"sample number {table.samples.index('') + 1} has no ID. Give it one, or remove it.")
    if repeated := [sample for sample, count in counts.items() if count > 1]:
        raise InputError(
            f"the sample IDs {listing(repeated)} occur more than once. Give each sample its own ID. "
            "If these name patients, pass their column as --group (in a config, group)."
        )
    features = names.told_apart(table.features)
    if renamed := [new for old, new in zip(table.features, features, strict=True) if old != new]:
        table.notes.append(
            f"{len(renamed)} repeated or blank feature ID(s) were numbered in file order: {listing(renamed, 3)}."
        )
    if dates := list(filter(names.DATE.fullmatch, table.features)):
        table.notes.append(
            f"Warning: these feature IDs look like dates that a spreadsheet made of gene names: {listing(dates, 30)}. "
            "They are kept as they are."
        )
    return replace(table, features=features, ids_in_file=table.features)


def to_dataset(table: Table, options: Options) -> Dataset:
    label = options.label or table.label
    if (values := labels.annotation(table, label)) is None:
        raise labels.no_such_label(table, label)
    y, classes = labels.two_classes(values, table.samples, label, options)
    if left_out := Counter(value or "blank" for value in compress(values, y < 0)):
        table.notes.append(f"{left_out.total()} sample(s) in neither class were left out: {listing(left_out)}.")
    if len(merged := dict.fromkeys(compress(values, y == 0))) > 1:
        table.notes.append(f"The class {classes[0]!r} is made of {listing(merged, 12)}.")
    table, y = _rows(table, y >= 0), y[y >= 0]

    copies = quality.identical_samples(table.X)
    groups = quality.merge_groups(group_codes(labels.group_names(table, options), len(y)), copies)
    if copies:
        sets = listing(" = ".join(table.samples[row] for row in rows) for rows in copies)
        table.notes.append(f"Identical samples stay on one side of every split: {sets}.")
    notes = table.notes + quality.scale_note(table.X, table.samples)
    transform = {"log": options.log, "zero_is_missing": table.zero_is_missing}
    return Dataset(
        table.X, y, group_codes(groups, len(y)), table.samples, table.features, classes, notes, transform, options.label
    )
