"""Excel workbooks."""

import re
import zipfile
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from foldsift.core.errors import InputError, listing
from foldsift.readers import limits, names
from foldsift.readers.formats import delimited
from foldsift.readers.options import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import joined
from foldsift.readers.text.lines import Line

SEPARATOR = "\t"
MAX_UNPACKED, MAX_CELLS = 2 << 30, 100_000_000


def read(path: Path, request: Request) -> Table:
    return delimited.from_lines(path, worksheet_lines(path, request.options.worksheet), SEPARATOR, request)


def worksheet_lines(path: Path, wanted: str | None) -> list[Line]:
    _check_size(path)
    book = CalamineWorkbook.from_path(path)
    if wanted is None:
        visible = [
            book.get_sheet_by_name(s.name) for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
        ]
        tables = [sheet for sheet in visible if sheet.height > 3 and sheet.width > 1] or visible[:1]
        if len(tables) > 1:
            raise InputError(
                f"it has tables on the worksheets {listing(sheet.name for sheet in tables)}. "
                "Choose one with --worksheet (in a config, worksheet), or save it as a file of its own."
            )
        sheet = tables[0]
    elif (index := names.find(wanted, book.sheet_names)) is not None:
        sheet = book.get_sheet_by_index(index)
    else:
        raise InputError(f"it has no worksheet {wanted!r}, only {listing(book.sheet_names)}.")
    lines = []
    for number, row in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        cells = [
            repr(cell).removesuffix(".0") if type(cell) is float else joined([str(cell)], SEPARATOR) for cell in row
        ]
        if any(cells):
            lines.append((number, SEPARATOR.join(cells)))
    return lines


def _check_size(path: Path) -> None:
    """A worksheet is held as a full rectangle, so a single far cell in a small file could fill the memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"it unpacks to over {MAX_UNPACKED >> 30} GB, the limit for a workbook. Save it as CSV.")
        for name in archive.namelist():
            if "worksheets/" not in name:
                continue
            columns, n_rows, tail = {b"A"}, 0, b""
            with archive.open(name) as file:
                while text := file.read(1 << 24):
                    text, tail = tail + text, text[-64:]
                    columns.update(re.findall(rb' r="([A-Z]+)\d+"(?![^>]*/>)', text))
                    n_rows = max([n_rows, *map(int, re.findall(rb'row r="(\d+)"(?![^>]*/>)', text))])
            n_columns = max(sum((letter - 64) * 26**i for i, letter in enumerate(column[::-1])) for column in columns)
            limits.check_extent(n_rows, n_columns)
            if n_rows * n_columns > MAX_CELLS:
                raise InputError(
                    f"a worksheet spans over {MAX_CELLS:,} cells, the limit for a workbook. Save it as CSV."
                )
