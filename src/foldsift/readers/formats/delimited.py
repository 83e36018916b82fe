"""CSV, TSV and the like."""

import re
from pathlib import Path

from foldsift.core.errors import InputError
from foldsift.readers.formats import spectra
from foldsift.readers.kinds import NOT_READ
from foldsift.readers.layout import to_table
from foldsift.readers.options import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import find_header, separated, split
from foldsift.readers.text.grid import read_grid
from foldsift.readers.text.lines import Line, Lines

_MARK = re.compile(r"#!\{(?:\w:)?(.*?)\}")  # as Perseus begins a row that describes the columns


def read(path: Path, request: Request, lines: Lines) -> Table:
    return from_lines(path, *separated(lines), request, lines.ends_mid_line)


def from_lines(path: Path, lines: list[Line], separator: str, request: Request, ends_mid_line: bool = False) -> Table:
    for word, advice in NOT_READ.items():
        if any(line.lower().startswith(word.lower()) for _, line in lines[:3]):
            raise InputError(advice)
    header, body = find_header(lines, separator)
    if spectra.is_spectrum(header):
        return spectra.read(path, request)
    marks = {}
    while body and (mark := _MARK.match(body[0][1])):
        marks[mark[1]] = split(body.pop(0)[1][mark.end() :], separator) + [""] * len(header)
    if ends_mid_line and body and 0 < (last := body[-1][1].count(separator)) < sum(map(bool, header)) - 1:
        raise InputError(
            f"line {body[-1][0]} has {last + 1:,} cells, but the header has {len(header):,}, and the file ends there. "
            "It seems cut short: save or download it again."
        )
    # Lines may be short only if all have been stripped of their trailing blanks.
    is_stripped = separator != " " and not any(line.endswith(separator) for _, line in body)
    grid = read_grid(header, body, separator, request.options, is_stripped)
    grid.marks = marks
    return to_table(grid, request)
