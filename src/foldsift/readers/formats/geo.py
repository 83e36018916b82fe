"""GEO series matrix files."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from foldsift.core.errors import InputError
from foldsift.readers.request import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import split, unquoted
from foldsift.readers.text.grid import read_grid
from foldsift.readers.text.lines import Line, read_lines

MAX_METADATA = 1 << 28  # characters


def read(path: Path, request: Request) -> Table:
    lines, about, size = read_lines(path), [], 0
    for line in lines:
        size += len(line[1])
        if line[1].startswith("!series_matrix_table_begin") or size > MAX_METADATA:
            break
        if line[1].startswith("!Sample_"):
            about += [split(text, "\t") for _, text in unquoted([line], "\t")]
    body = unquoted(_until_the_end_mark(lines), "\t")
    top, first = next(body, None), next(body, None)
    if top is None or first is None:
        raise InputError(
            "this series matrix describes its samples but holds no values, as is usual for RNA-seq. "
            "Download the counts from the series' supplementary files, and use them with a sample sheet."
        )
    header = split(top[1].rstrip("\t"), "\t")
    grid = read_grid(header, chain([first], body), "\t", ".")
    X = grid.numbers(np.arange(len(grid.values)), np.arange(1, len(header))).T
    return Table(X, header[1:], grid.columns[0], _annotations(about, header[1:]), "columns")


def _until_the_end_mark(lines: Iterator[Line]) -> Iterator[Line]:
    for line in lines:
        if line[1].startswith("!series_matrix_table_end"):
            return
        yield line
    raise InputError("it ends before !series_matrix_table_end, so it is cut short. Download it again.")


def _annotations(about: list[list[str]], samples: list[str]) -> dict[str, list[str]]:
    """A characteristic is matched by its key, since a sample that lacks one has the rest moved up."""
    order = next((cells[1 : len(samples) + 1] for cells in about if cells[0] == "!Sample_geo_accession"), samples)
    if sorted(order) != sorted(samples):
        raise InputError("its table and its !Sample_geo_accession line list different samples. Download it again.")
    place = {sample: i for i, sample in enumerate(samples)}
    annotations: dict[str, list[str]] = defaultdict(lambda: [""] * len(samples))
    for field, *cells in about:
        field = field.removeprefix("!Sample_")
        for sample, cell in zip(order, cells, strict=False):
            key, colon, value = cell.partition(":")
            if field.startswith("characteristics") and colon:
                key = key.strip() + field.removeprefix("characteristics").removesuffix("_ch1")
            else:
                # Kept apart from characteristics such as `status`, which GEO also has as a field.
                key, value = f"Sample_{field}", cell
            if value.strip():
                earlier = annotations[key][place[sample]]
                annotations[key][place[sample]] = f"{earlier}; {value.strip()}" if earlier else value.strip()
    return dict(annotations)
