"""The body of a table: every cell as a number, and any row or column as text.

Cells are parsed as one long column, so wide and tall tables cost the same.
"""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.readers import limits, names
from foldsift.readers.options import Options
from foldsift.readers.text.cells import restored, split
from foldsift.readers.text.lines import Line
from foldsift.readers.text.numbers import TEXT, as_numbers, decimal_mark

CHUNK_SIZE, THREADS = 1 << 22, 2


@dataclass
class Grid:
    """`values` is NaN where a cell is blank, TEXT where it is text, and LOW where it says "below detection".

    `marks` are rows that stand outside the table and describe its columns, by their titles.
    """

    header: list[str]
    values: NDArray
    lines: Sequence[Line]
    separator: str
    notes: list[str] = field(default_factory=list)
    marks: dict[str, list[str]] = field(default_factory=dict)
    _columns: dict[int, list[str]] = field(default_factory=dict)

    def row(self, i: int) -> list[str]:
        return split(self.lines[i][1], self.separator)

    def column(self, j: int) -> list[str]:
        if j not in self._columns:
            limits.check_text_cells((len(self._columns) + 1) * len(self.values))
            self._columns[j] = self.uncached_column(j)
        return self._columns[j]

    def uncached_column(self, j: int) -> list[str]:
        mark, from_end = self.separator, len(self.header) - j
        if j < from_end:  # a split would copy the rest of each line
            cell = re.compile(f"(?:[^{mark}]*+[{mark}]){{{j}}}([^{mark}]*)")
            return [restored(cell.match(line)[1], mark) for _, line in self.lines]  # type: ignore[index]
        return [restored(line.rsplit(mark, from_end)[-from_end], mark) for _, line in self.lines]

    def only(self, rows: list[int]) -> "Grid":
        return Grid(self.header, self.values[rows], [self.lines[i] for i in rows], self.separator, self.notes)

    @cached_property
    def is_text(self) -> NDArray:
        """For each column."""
        return mostly_text(self.values)

    def place(self, i: int, j: int) -> str:
        return f"column {self.header[j]!r} holds {self.row(i)[j][:60]!r} on line {self.lines[i][0]}"

    def numbers(self, rows: NDArray, columns: NDArray, problems: list[str]) -> NDArray:
        """The values in these rows and columns. Text among them is a problem."""
        values = self.values[as_slice(rows)][:, as_slice(columns)]
        if values.size and np.fmax.reduce(values, axis=None) == TEXT:
            places = [(int(rows[i]), int(columns[j])) for i, j in np.argwhere(values == TEXT)[:200]]
            by_word = {self.row(i)[j]: (i, j) for i, j in reversed(places)}
            words = " ".join(f"--missing {word!r}" for word in list(by_word)[:5])
            problems.append(
                f"{'; '.join(self.place(*place) for place in sorted(by_word.values())[:5])}, where a number is needed. "
                f"Correct the cell or, if that means a missing value, say so with {words} (in a config, missing)."
            )
            values[values == TEXT] = np.nan
        return values


def mostly_text(values: NDArray) -> NDArray:
    """Whether each column has more text than numbers."""
    found = np.isfinite(values[:: max(len(values) // 30, 1)]).mean(axis=0) < 0.9  # a quick look first
    some = values[:, as_slice(np.flatnonzero(found))]
    found[found] = (some == TEXT).sum(axis=0) > np.isfinite(some).sum(axis=0)
    return found


def as_slice(positions: NDArray) -> slice | NDArray:
    """Spares a copy of the matrix."""
    is_run = len(positions) and (np.diff(positions) == 1).all()
    return slice(positions[0], positions[-1] + 1) if is_run else positions


def read_grid(
    header: list[str], lines: list[Line], separator: str, options: Options, may_be_short: bool = False
) -> Grid:
    """`may_be_short` allows lines that have lost the blanks at their end."""
    limits.check_extent(len(lines), len(header))
    notes = _drop_footnotes(lines, separator) if len(header) > 2 else []
    if not lines:
        raise InputError("it has a header but no rows of values.")
    values, chunks, short = np.empty((len(lines), len(header))), list(_chunks(lines)), list[int]()

    def cells_of(chunk: range) -> pl.Series:
        rows = pl.Series([lines[i][1] for i in chunk]).str.split(separator)
        if not len(uneven := (rows.list.len() != len(header)).arg_true()):
            return rows.explode()
        for i in uneven:
            lines[chunk[i]] = _evened(lines[chunk[i]], header, separator, short if may_be_short else None)
        return cells_of(chunk)

    def parse(chunk: range, cells: pl.Series | None = None) -> None:
        out = values[chunk.start : chunk.stop].reshape(-1)
        as_numbers(cells_of(chunk) if cells is None else cells, separator, decimal, options.missing, out)

    first = cells_of(chunks[0])
    sample = np.arange(0, len(first), max(len(first) // 20_000, 1))
    decimal = options.decimal or decimal_mark(first.gather(sample[sample % len(header) > 0]), separator)
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(parse, chunks, [first, *[None] * (len(chunks) - 1)]))
    if short:
        notes.append(f"Lines that end early were taken to end in missing values: {listing(sorted(short))}.")
    return Grid(header, values, lines, separator, notes)


def _chunks(lines: list[Line]) -> Iterator[range]:
    step = max(8, CHUNK_SIZE * len(lines) // sum(len(line) for _, line in lines))
    return (range(start, min(start + step, len(lines))) for start in range(0, len(lines), step))


def _evened(line: Line, header: list[str], separator: str, short: list[int] | None) -> Line:
    number, cells = line[0], line[1].split(separator)
    named = max(j for j, name in enumerate(header) if name or not j) + 1
    if any(cell.strip() for cell in cells[len(header) :]) or (len(cells) < named and short is None):
        raise InputError(
            f"line {number} has {len(cells):,} cells, but the header has {len(header):,}. If the file is not cut "
            "short, give every line as many cells as the header, with empty ones for missing values."
        )
    if len(cells) < named and short is not None:
        short.append(number)
    return number, separator.join(cells[: len(header)] + [""] * (len(header) - len(cells)))


def _drop_footnotes(lines: list[Line], separator: str) -> list[str]:
    """A closing line of one cell, unless that is named like the other rows."""
    notes = []
    while len(lines) > 1 and separator not in (last := lines[-1][1].strip(separator + " ")):
        others = {names.shape(line.partition(separator)[0]) for _, line in lines[-50:-1]}
        if names.shape(last) in others or (" " not in last and lines[-1][1].startswith(last + separator)):
            break
        notes.append(f"Line {lines.pop()[0]} was passed over as a footnote: {restored(last, separator)[:60]!r}.")
    return notes
