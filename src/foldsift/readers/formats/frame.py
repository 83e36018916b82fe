"""A pandas DataFrame, read by the same rules as a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from foldsift.readers import limits
from foldsift.readers.layout import to_table
from foldsift.readers.options import Request
from foldsift.readers.table import Table
from foldsift.readers.text.grid import Grid
from foldsift.readers.text.numbers import as_numbers


@dataclass
class FrameGrid(Grid):
    frame: Any = None

    def row(self, i: int) -> list[str]:
        return texts(self.frame.iloc[i])

    def only(self, rows: list[int]) -> Grid:
        return FrameGrid(self.header, self.values[rows], [self.lines[i] for i in rows], "", frame=self.frame.iloc[rows])

    def uncached_column(self, j: int) -> list[str]:
        return texts(self.frame.iloc[:, j])


def read(frame: Any, request: Request) -> Table:
    frame = frame.to_frame().T.infer_objects() if frame.ndim == 1 else frame  # one sample
    limits.check_extent(*frame.shape)
    frame, options = with_index(frame), request.options
    values, is_numeric = np.empty(frame.shape), np.array([kind.kind in "iuf" for kind in frame.dtypes], bool)
    values[:, is_numeric] = frame.loc[:, is_numeric].to_numpy(float, na_value=np.nan)
    for j in np.flatnonzero(~is_numeric):
        cells = pl.Series(texts(frame.iloc[:, j]), dtype=pl.String)
        as_numbers(cells, "\t", options.decimal or ".", options.missing, values[:, j])
    lines = [(row + 2, "") for row in range(len(frame))]  # as its CSV would number them
    return to_table(FrameGrid([*map(str, frame.columns)], values, lines, "", frame=frame), request)


def with_index(frame: Any) -> Any:
    """An index that names the rows becomes the first column."""
    is_positions = frame.index.dtype.kind == "i" and frame.index.name is None
    return (
        frame
        if is_positions
        else frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    )


def texts(cells: Any) -> list[str]:
    plain = (str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip() for cell in cells)
    return ["" if is_blank else text for text, is_blank in zip(plain, cells.isna(), strict=True)]
