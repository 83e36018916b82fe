"""Cells as numbers, with a decimal point or a decimal comma."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from foldsift.core.errors import InputError
from foldsift.readers.names import BLANKS
from foldsift.readers.text.cells import STAND_IN

TEXT, LOW = np.inf, -np.inf  # no measurement is infinite. R writes the log of nothing as -Inf
_BELOW_DETECTION = r"(?i)^(<=?\s*(l?lo[dq]|m?dl|[\d.,]+(e-?\d+)?)|bdl|bl?lo?[dq]|below (lod|detection.*)|filtered)$"


def _grouped(mark: str, decimal: str) -> str:
    return rf"^[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{decimal}]\d+)?$"


def tidy(cells: pl.Series, separator: str) -> pl.Series:
    return cells.str.replace_all(STAND_IN, separator, literal=True).str.strip_chars()


def decimal_mark(cells: pl.Series, separator: str) -> str:
    """The mark that these cells prove. 1,234 alone proves neither."""
    marked = tidy(cells, separator)
    marked = marked.filter(marked.str.contains(r"^[-+]?\d*[.,][\d.,]*\d([eE][-+]?\d+)?$"))
    commas, points = marked.str.contains(r",\d+([eE].*)?$"), marked.str.contains(r"\.\d+([eE].*)?$")
    for_comma = (commas & ~marked.str.contains(_grouped(",", "."))).sum()
    for_point = (points & ~marked.str.contains(_grouped(".", ","))).sum()
    if for_comma or for_point:
        return "," if for_comma > for_point else "."
    # Only a file with semicolons is likely to mean thousands by a point.
    doubtful = marked if separator == ";" else marked.filter(commas)
    if len(doubtful):
        raise InputError(
            f"{doubtful[0]!r} could have a decimal mark or a thousands separator. "
            "Say which mark is the decimal one, as in --decimal , (in a config, decimal: ',')."
        )
    return "."


def as_numbers(cells: pl.Series, separator: str, decimal: str, missing: Sequence[str]) -> NDArray:
    """Blanks and the words in `missing` become NaN, "below detection" LOW, and any other word TEXT."""
    words = [*BLANKS, *(word.lower() for word in missing)]
    if decimal == ",":
        return _spelt_out(cells, separator, decimal, words).to_numpy(writable=True)
    plain = cells.cast(pl.Float64, strict=False)
    values, others = plain.to_numpy(writable=True), plain.is_null().arg_true()
    values[others.to_numpy()] = _spelt_out(cells.gather(others), separator, decimal, words).to_numpy()
    if codes := pl.Series(missing, dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls().to_list():
        values[np.isin(values, codes)] = np.nan
    return values


def _spelt_out(cells: pl.Series, separator: str, decimal: str, blanks: list[str]) -> pl.Series:
    text, other = tidy(cells, separator).str.replace("\N{MINUS SIGN}", "-"), "." if decimal == "," else ","
    thousands = other + " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
    cell = pl.first()
    return (
        text.to_frame()
        .select(
            pl.when(cell.str.to_lowercase().is_in(blanks))
            .then(pl.lit("nan"))
            .when(cell.str.contains(_BELOW_DETECTION))
            .then(pl.lit("-inf"))
            .when(cell.str.contains(_grouped(thousands, decimal)))
            .then(cell.str.replace_all(f"[{thousands}]", ""))
            .when(~cell.str.contains(other, literal=True))
            .then(cell)
            .str.replace(",", ".", literal=True)
            .cast(pl.Float64, strict=False)
            .fill_null(TEXT)
        )
        .to_series()
    )
