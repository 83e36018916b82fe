"""CSV, TSV and the like."""

from collections.abc import Iterator
from pathlib import Path

from foldsift.readers.formats import spectra
from foldsift.readers.layout import to_table
from foldsift.readers.request import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import find_header, separated
from foldsift.readers.text.grid import read_grid
from foldsift.readers.text.lines import Line, read_lines


def read(path: Path, request: Request) -> Table:
    return from_lines(path, *separated(read_lines(path)), request)


def from_lines(path: Path, lines: Iterator[Line], separator: str, request: Request) -> Table:
    header, body = find_header(lines, separator)
    if spectra.is_spectrum(header):
        return spectra.read(path, request)
    return to_table(read_grid(header, body, separator, request.options.decimal, request.is_annotation), request)
