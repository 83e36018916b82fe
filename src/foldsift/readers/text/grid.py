"""The body of a delimited table: every cell as a number, and as text where that may be needed.

Cells are parsed as one long column, so wide and tall tables cost the same.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from foldsift.core.errors import InputError
from foldsift.readers import limits
from foldsift.readers.text.cells import restored, split
from foldsift.readers.text.lines import Line
from foldsift.readers.text.numbers import as_numbers, decimal_mark, tidy

CHUNK_SIZE, THREADS = 1 << 22, 2
MAX_TEXT_CELLS = 20_000_000

TEXT = np.inf  # stands for text among the values; no feature may be infinite either


@dataclass
class Grid:
    """`values` is NaN where a cell is blank, and infinite where it is text.

    `columns` and `rows` keep the text of those that were asked for or that hold text.
    """

    header: list[str]
    values: NDArray
    line_numbers: list[int]
    columns: dict[int, list[str]]
    rows: dict[int, list[str]]
    strays: dict[tuple[int, int], str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def extend(self, part: "Grid") -> None:
        start = len(self.values)
        # Grown in place, so that the matrix is in memory only once.
        self.values.resize((start + len(part.values), len(self.header)), refcheck=False)
        self.values[start:] = part.values
        self.line_numbers += part.line_numbers
        self.rows |= {start + row: cells for row, cells in part.rows.items()}
        self.strays |= {(start + row, column): text for (row, column), text in part.strays.items()}
        for column, cells in part.columns.items():
            self.columns[column] += cells

    def text(self, row: int, column: int) -> str:
        if column in self.columns:
            return self.columns[column][row]
        if row in self.rows:
            return self.rows[row][column]
        return self.strays.get((row, column), f"{self.values[row, column]:g}".replace("inf", "text"))

    def numbers(self, rows: NDArray, columns: NDArray, advice: Callable[[int, int], str] | None = None) -> NDArray:
        """The values in these rows and columns, which must all be numbers or blank."""
        values = self.values[_as_slice(rows)][:, _as_slice(columns)]
        if values.size and np.isinf([np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)]).any():
            i, j = np.unravel_index(np.isinf(values).argmax(), values.shape)
            row, column = int(rows[i]), int(columns[j])
            raise InputError(
                f"column {self.header[column]!r} holds {self.text(row, column)[:60]!r} on line "
                f"{self.line_numbers[row]}, where a number is needed. "
                + (advice(row, column) if advice else "Correct the cell, or leave it empty if the value is missing.")
            )
        return values


def _as_slice(positions: NDArray) -> slice | NDArray:
    """Spares a copy of the matrix."""
    is_run = len(positions) and (np.diff(positions) == 1).all()
    return slice(positions[0], positions[-1] + 1) if is_run else positions


def read_grid(
    header: list[str], lines: Iterable[Line], separator: str, decimal: str | None,
    keep: Callable[[str], bool] = lambda _: False,
) -> Grid:  # fmt: skip
    """`keep` picks, by name, columns and rows whose text is needed even if it looks like numbers."""
    notes: list[str] = []
    chunks = _chunks(lines, len(header), separator, notes)
    first = next(chunks, None)
    if first is None:
        raise InputError("it has a header but no rows of values.")
    parser = _Parser(header, separator, decimal, keep, first)
    grid = Grid(header, np.empty((0, len(header))), [], {int(j): [] for j in parser.kept}, {}, {}, notes)
    with ThreadPoolExecutor(THREADS) as pool:
        waiting = deque([pool.submit(parser.parse, first)])
        for chunk in chunks:
            waiting.append(pool.submit(parser.parse, chunk))
            if len(waiting) > 2 * THREADS:
                grid.extend(waiting.popleft().result())
        for future in waiting:
            grid.extend(future.result())
    return grid


def _chunks(lines: Iterable[Line], width: int, separator: str, notes: list[str]) -> Iterator[list[Line]]:
    chunk, size, n_rows = list[Line](), 0, 0
    for n_rows, line in enumerate(lines, 1):
        if size >= CHUNK_SIZE and len(chunk) > 12:
            limits.check_extent(n_rows, width)
            yield chunk[:-4]
            chunk, size = chunk[-4:], 0
        chunk.append(line)
        size += len(line[1])
    limits.check_extent(n_rows, width)
    while width > 2 and len(chunk) > 1 and separator not in (last := chunk[-1][1].rstrip(separator + " ")):
        notes.append(f"Line {chunk.pop()[0]} was passed over as a footnote: {restored(last, separator)[:60]!r}.")
    if chunk:
        yield chunk


class _Parser:
    """The first chunk settles the decimal mark, and which columns hold text."""

    def __init__(
        self, header: list[str], separator: str, decimal: str | None, keep: Callable[[str], bool], first: list[Line]
    ) -> None:
        self.header, self.separator, self.keep, self.n_text_cells = header, separator, keep, 0
        cells = self._cells(first)
        asked_for = [0, *(j for j, name in enumerate(header) if keep(name))]
        if not header[0]:  # after an empty margin, the IDs are in the first column with a name
            asked_for.append(next((j for j, name in enumerate(header) if name), 0))
        sample = np.arange(0, len(cells), max(len(cells) // 20_000, 1))
        self.decimal = decimal or decimal_mark(
            cells.gather(sample[~np.isin(sample % len(header), asked_for)]), separator
        )
        is_text = np.isinf(self._values(cells))
        in_rows_of_numbers = is_text[~self._mostly_text(is_text)] if len(header) > 200 else is_text
        self.kept = np.union1d(
            asked_for, np.flatnonzero(in_rows_of_numbers.mean(axis=0) > 0.3 if len(in_rows_of_numbers) else [])
        ).astype(int)

    def parse(self, chunk: list[Line]) -> Grid:
        cells, width = self._cells(chunk), len(self.header)
        values = self._values(cells)
        kept = tidy(cells.gather((self.kept[:, None] + np.arange(len(chunk)) * width).ravel()), self.separator)
        columns = {int(j): kept[i * len(chunk) : (i + 1) * len(chunk)].to_list() for i, j in enumerate(self.kept)}
        is_text = np.isinf(values)
        is_text[:, self.kept] = False
        named = [i for j in self.kept[:3] for i, name in enumerate(columns[j]) if name and self.keep(name)]
        rows = {
            int(i): split(chunk[i][1], self.separator) for i in {*named, *np.flatnonzero(self._mostly_text(is_text))}
        }
        self.n_text_cells += len(kept) + len(rows) * width
        if self.n_text_cells > MAX_TEXT_CELLS:
            raise InputError("most of it is text, where numbers are needed. Check that this is the right file.")
        strays = {divmod(place, width): cells[place] for place in np.flatnonzero(is_text)[:100].tolist()}
        return Grid(self.header, values, [number for number, _ in chunk], columns, rows, strays)

    @staticmethod
    def _mostly_text(is_text: NDArray) -> NDArray:
        return (
            np.count_nonzero(is_text, axis=1) > is_text.shape[1] / 3 if is_text.any() else np.zeros(len(is_text), bool)
        )

    def _cells(self, chunk: list[Line]) -> pl.Series:
        width, rows = len(self.header), pl.Series([line for _, line in chunk]).str.split(self.separator)
        if (rows.list.len() == width).all():
            return rows.explode()
        for (number, line), length in zip(chunk, rows.list.len(), strict=True):
            needed = (
                len(self.header)
                if length >= width or self.header[-1]
                else max(j for j, name in enumerate(self.header) if name) + 1
            )
            if length < needed or line.rstrip(self.separator + " ").count(self.separator) >= width:
                raise InputError(
                    f"line {number} has {length:,} cells, but the header has {width:,}. "
                    "Give every line as many cells as the header, with empty ones for missing values."
                )
        return rows.list.gather(list(range(width)), null_on_oob=True).explode().fill_null("")

    def _values(self, cells: pl.Series) -> NDArray:
        if self.decimal == ",":
            values = as_numbers(cells, self.separator, ",").fill_null(TEXT).to_numpy(writable=True)
        else:
            plain = cells.cast(pl.Float64, strict=False)
            values, others = plain.to_numpy(writable=True), plain.is_null().arg_true()
            values[others.to_numpy()] = as_numbers(cells.gather(others), self.separator, ".").fill_null(TEXT).to_numpy()
        return values.reshape(-1, len(self.header))
