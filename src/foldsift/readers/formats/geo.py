"""GEO's series matrix files, and its tables of a platform's probes."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from foldsift.core.errors import InputError
from foldsift.readers.options import Request, Sheet
from foldsift.readers.table import Table
from foldsift.readers.text.cells import split, unquoted
from foldsift.readers.text.grid import read_grid
from foldsift.readers.text.lines import Line


def read(path: Path, request: Request, lines: list[Line]) -> Table:
    body, sheet = unquoted(_table(lines, "series_matrix"), "\t"), sample_sheet(lines)
    if len(body) < 2:
        raise InputError(
            "this series matrix describes its samples but holds no values, as is usual for RNA-seq. Give its accession "
            "to fetch NCBI's counts, or use the series' supplementary files with this one as --samples."
        )
    header, problems = split(body[0][1].rstrip("\t"), "\t"), list[str]()
    row_of = {sample: row for row, sample in enumerate(sheet.get("Sample_geo_accession", header[1:]))}
    if sorted(row_of) != sorted(header[1:]):
        raise InputError("its table and its !Sample_geo_accession line list different samples. Download it again.")
    grid = read_grid(header, body[1:], "\t", request.options)
    X = grid.numbers(np.arange(len(grid.values)), np.arange(1, len(header)), problems).T
    annotations = {title: [cells[row_of[sample]] for sample in header[1:]] for title, cells in sheet.items()}
    return Table(X, header[1:], grid.column(0), annotations, samples_in="columns", problems=problems)


def _table(lines: list[Line], kind: str) -> list[Line]:
    marks = [i for i, (_, line) in enumerate(lines) if line[:40].lower().startswith(f"!{kind}_table_")]
    if len(marks) == 1:
        raise InputError(f"it ends before !{kind}_table_end, so it is cut short. Download it again.")
    return lines[marks[0] + 1 : marks[1]] if marks else []


def platform_table(lines: list[Line]) -> list[Line]:
    """Of an annotation or SOFT file. Other files have none."""
    return _table(lines, "platform")


def sample_sheet(lines: list[Line]) -> Sheet:
    """A characteristic is matched by its key, since a sample that lacks one has the rest moved up."""
    about = [
        split(text, "\t")
        for line in lines
        if line[1].lower().startswith("!sample_")
        for _, text in unquoted([line], "\t")
    ]
    n_samples = max((place for cells in about for place, cell in enumerate(cells) if cell), default=0)
    sheet: Sheet = defaultdict(lambda: [""] * n_samples)
    for field, *cells in about:
        field = field[len("!Sample_") :].lower()
        for row, cell in enumerate(cells):
            key, colon, value = cell.partition(":")
            if field.startswith("characteristics") and colon:
                key = key.strip() + field.removeprefix("characteristics").removesuffix("_ch1")
            else:
                # Kept apart from characteristics such as `status`, which GEO also has as a field.
                key, value = f"Sample_{field}", cell
            if value.strip():
                sheet[key][row] = "; ".join(filter(None, (sheet[key][row], value.strip())))
    return dict(sheet)
