"""CSV, TSV and the like."""

from collections.abc import Iterator
from pathlib import Path

from foldsift.readers import spectra
from foldsift.readers.cells import find_header, separated
from foldsift.readers.grid import read_grid
from foldsift.readers.layout import to_table
from foldsift.readers.lines import Line, read_lines
from foldsift.readers.request import Request
from foldsift.readers.table import Table


def read(path: Path, request: Request) -> Table:
    return from_lines(path, *separated(read_lines(path)), request)


def from_lines(path: Path, lines: Iterator[Line], separator: str, request: Request) -> Table:
    header, body = find_header(lines, separator)
    if spectra.is_spectrum(header):
        return spectra.read(path, request)
    return to_table(read_grid(header, body, separator, request.options.decimal, request.is_annotation), request)
