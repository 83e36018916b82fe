"""A pandas DataFrame, read by the same rules as a file."""

from typing import Any

import numpy as np

from foldsift.readers import limits
from foldsift.readers.layout import to_table
from foldsift.readers.request import Request
from foldsift.readers.table import Table
from foldsift.readers.text.grid import TEXT, Grid


def read(frame: Any, request: Request) -> Table:
    import pandas as pd

    limits.check_extent(*frame.shape)
    frame = with_index(frame)
    header, is_numeric = [str(name) for name in frame.columns], np.array([kind.kind in "iuf" for kind in frame.dtypes])
    values = np.empty(frame.shape)
    values[:, is_numeric] = frame.loc[:, is_numeric].to_numpy(float, na_value=np.nan)
    columns = {
        j: texts(frame.iloc[:, j])
        for j, name in enumerate(header)
        if not j or not is_numeric[j] or request.is_annotation(name)
    }
    for j in np.flatnonzero(~is_numeric).tolist():
        cells = np.array(columns[j], "O")
        numbers = pd.to_numeric(cells, errors="coerce")
        values[:, j] = np.where(np.isnan(numbers) & (cells != ""), TEXT, numbers)
    named = [i for i, name in enumerate(columns[0]) if request.is_annotation(name) or np.isinf(values[i]).mean() > 0.5]
    rows = {i: texts(frame.iloc[i]) for i in named}
    return to_table(Grid(header, values, list(range(2, len(frame) + 2)), columns, rows), request)


def with_index(frame: Any) -> Any:
    """An index that names the rows becomes the first column."""
    is_positions = frame.index.dtype.kind == "i" and frame.index.name is None
    return frame if is_positions else frame.reset_index(names=frame.index.name or "", allow_duplicates=True)


def texts(cells: Any) -> list[str]:
    return [
        "" if blank else str(cell).strip().removesuffix(".0" * isinstance(cell, float))
        for cell, blank in zip(cells, cells.isna(), strict=True)
    ]
