"""Delimited lines with their quotes resolved, so that a plain split gives the cells."""

import csv
import re
from collections.abc import Iterable, Iterator

from foldsift.core.errors import InputError
from foldsift.readers.text.lines import Line

SEPARATORS = "\t;|, "
STAND_IN = "\x1f"  # for a separator inside a cell
MOST_LINES_IN_A_CELL = 50

_NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*([eE][-+]?\d+)?\s*")


def joined(cells: Iterable[str], separator: str) -> str:
    return separator.join(" ".join(cell.splitlines()).replace(separator, STAND_IN) for cell in cells)


def restored(cell: str, separator: str) -> str:
    return cell.replace(STAND_IN, separator).strip()


def split(line: str, separator: str) -> list[str]:
    return [restored(cell, separator) for cell in line.split(separator)]


def unquoted(given: Iterable[Line], separator: str) -> list[Line]:
    """Leaves out lines whose cells are all empty."""
    lines, found, first_content = iter(given), [], re.compile(rf"[^\s{re.escape(separator)}]")
    opens_a_cell = re.compile(rf'(^|{re.escape(separator)}) *"')
    for number, line in lines:
        if separator == " ":
            line = " ".join(line.split())
        if '"' in line and opens_a_cell.search(line):
            line = _resolve_quotes(number, line, lines, separator)
        if first_content.search(line):
            found.append((number, line))
    return found


def _resolve_quotes(number: int, line: str, rest: Iterator[Line], separator: str) -> str:
    for _ in range(MOST_LINES_IN_A_CELL):
        # Quotes are mostly around the first few cells, and the numbers after them need no parsing.
        end = line.find(separator, line.rfind('"'))
        head, tail = (line[:end], line[end:]) if end >= 0 else (line, "")
        cells = next(csv.reader([head + "\n"], delimiter=separator, skipinitialspace=True))
        if not cells[-1].endswith("\n"):
            return joined(cells, separator) + tail
        line += " " + next(rest, (0, ""))[1]
    raise InputError(f"line {number} opens a quote that is never closed. Close or remove it.")


def guess_separator(lines: list[Line]) -> str:
    """The one that yields the most numbers; among equals, the most lines of one length."""

    def merit(separator: str) -> tuple[int, int]:
        rows = [
            next(csv.reader([line[:20_000].replace("\r", " ")], delimiter=separator, skipinitialspace=True))
            for _, line in lines
        ]
        lengths = [len(row) for row in rows if len(row) > 1]
        if 2 * len(lengths) < len(rows):
            return -1, 0
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for row in rows for cell in row[:50])
        return numbers, max(map(lengths.count, lengths), default=0)

    best = max(SEPARATORS[:-1], key=merit)
    return best if merit(best)[0] >= 0 else " "


def separated(lines: list[Line]) -> tuple[list[Line], str]:
    """The lines with their quotes resolved, and their separator."""
    separator = guess_separator([line for line in lines[:30] if not line[1].startswith("#")] or lines[:30])
    return unquoted(lines, separator), separator


def find_header(lines: list[Line], separator: str) -> tuple[list[str], list[Line]]:
    """The header, and the lines after it. Titles and comments above it are passed over."""
    start = lines[:40]
    if len(start) < 2:
        raise InputError("it holds no table: a header and at least one more line are needed.")

    def filled(line: str) -> int:
        return sum(map(bool, line.split(separator, 1000)[:1000]))

    def extent(line: str) -> int:
        return line.rstrip(separator + " ").count(separator) + 1

    last_lines = [line for _, line in start[len(start) // 3 :: 3]]
    width, usual = max(map(extent, last_lines)), max(map(filled, last_lines))
    for i, (_, line) in enumerate(start[:-1]):
        is_comment = line.startswith("#") and extent(line) != width
        is_title = filled(line) < usual / 2 or (filled(line) <= 2 and extent(line) < max(width - 1, min(width, 2)))
        if not (is_comment or is_title):
            header = split(line, separator)
            # R writes no header cell above its row names.
            if len(header) == width - 1 and all(later.count(separator) == width - 1 for _, later in start[i + 1 : -1]):
                header.insert(0, "")
            return header, lines[i + 1 :]
    raise InputError("no line near the top names the columns. Add a header line.")
