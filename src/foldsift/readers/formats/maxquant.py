"""MaxQuant's proteinGroups.txt."""

from pathlib import Path

import numpy as np

from foldsift.core.errors import InputError
from foldsift.readers import names
from foldsift.readers.request import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import find_header, separated
from foldsift.readers.text.grid import read_grid
from foldsift.readers.text.lines import read_lines

FLAGS = ("Reverse", "Potential contaminant", "Contaminant", "Only identified by site")
QUANTITIES = ("LFQ intensity ", "Reporter intensity corrected ", "Intensity ")  # the first that is there
ID_COLUMNS = ("Protein IDs", "Majority protein IDs")


def read(path: Path, request: Request) -> Table:
    lines, separator = separated(read_lines(path))
    header, body = find_header(lines, separator)
    by_quantity = {
        prefix: [j for j, name in enumerate(header) if name.lower().startswith(prefix.lower())] for prefix in QUANTITIES
    }
    prefix = next((prefix for prefix in QUANTITIES if by_quantity[prefix]), None)
    ids = next((j for name in ID_COLUMNS if (j := names.find(name, header)) is not None), None)
    if prefix is None or ids is None:
        raise InputError(
            "it needs a 'Protein IDs' column, and an 'LFQ intensity' or 'Intensity' column for each sample."
        )
    as_text = {name.lower() for name in FLAGS + ID_COLUMNS}
    grid = read_grid(header, body, separator, request.options.decimal, lambda name: name.lower() in as_text)

    flagged = {flag: np.array(grid.columns[j]) == "+" for flag in FLAGS if (j := names.find(flag, header)) is not None}
    rows = np.flatnonzero(~np.any([np.zeros(len(grid.values), bool), *flagged.values()], axis=0))
    counts = ", ".join(f"{flag} {marks.sum()}" for flag, marks in flagged.items())
    return Table(
        grid.numbers(rows, np.array(by_quantity[prefix])).T,
        [header[j][len(prefix) :] for j in by_quantity[prefix]],
        [grid.columns[ids][row] for row in rows],
        samples_in="columns",
        zero_is_missing=True,
        notes=[f"Read the {prefix.strip()!r} columns. Dropped {len(grid.values) - len(rows)} flagged rows ({counts})."],
    )
