"""GCT 1.2 and 1.3."""

from pathlib import Path

import numpy as np

from foldsift.core.errors import InputError
from foldsift.readers import limits
from foldsift.readers.options import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import split, unquoted
from foldsift.readers.text.grid import read_grid
from foldsift.readers.text.lines import read_lines


def read(path: Path, request: Request) -> Table:
    lines = unquoted(read_lines(path), "\t")
    top = [line.rstrip("\t ") for _, line in lines[:3]]
    sizes = top[1].split() if len(top) == 3 else []
    if (top[:1], len(sizes)) not in ((["#1.2"], 2), (["#1.3"], 4)) or not all(map(str.isdecimal, sizes)):
        raise InputError(
            "a GCT file starts with #1.2 or #1.3, then a line of sizes, then its header. Restore those lines."
        )
    n_features, n_samples, n_about_features, n_about_samples = [*map(int, sizes), 1, 0][:4]
    limits.check_size(n_samples, n_features)

    header, first = split(top[2], "\t"), 1 + n_about_features
    annotations = {}
    for number, line in lines[3 : 3 + n_about_samples]:
        cells = split(line, "\t")
        if len(cells) < len(header):
            raise InputError(f"line {number} has {len(cells)} cells, but the header has {len(header)}. Complete it.")
        annotations[cells[0]] = ["" if cell == "-666" else cell for cell in cells[first : len(header)]]
    grid = read_grid(header, lines[3 + n_about_samples :], "\t", request.options)
    if (len(grid.values), len(header) - first) != (n_features, n_samples):
        raise InputError(
            f"line 2 declares {n_features} features x {n_samples} samples, but it holds {len(grid.values)} x "
            f"{len(header) - first}. If the file is not cut short, correct line 2."
        )
    problems: list[str] = []
    X = grid.numbers(np.arange(n_features), np.arange(first, len(header)), problems).T
    about = {header[j]: grid.column(j) for j in range(1, first)}
    return Table(X, header[first:], grid.column(0), annotations, about, "columns", problems=problems)
