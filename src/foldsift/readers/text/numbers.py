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
    cells = tidy(cells, separator)
    marked = cells.filter(cells.str.contains(r"^[-+]?\d*[.,][\d.,]*\d([eE][-+]?\d+)?$"))
    commas, points = marked.str.contains(r",\d+([eE].*)?$"), marked.str.contains(r"\.\d+([eE].*)?$")
    for_comma = (commas & ~marked.str.contains(_grouped(",", "."))).sum()
    for_point = (points & ~marked.str.contains(_grouped(".", ","))).sum()
    if for_comma or for_point:
        return "," if for_comma > for_point else "."
    if marked.str.contains(r"\..*\.").any():
        return ","
    # A point may mark thousands where numbers just under a thousand have none.
    doubtful = marked if cells.str.contains(r"^[1-9]\d\d$").sum() > len(marked) / 10 else marked.filter(commas)
    if len(doubtful):
        raise InputError(
            f"{doubtful[0]!r} could have a decimal mark or a thousands separator. "
            "Say which mark is the decimal one, as in --decimal , (in a config, decimal: ',')."
        )
    return "."


def as_numbers(cells: pl.Series, separator: str, decimal: str, missing: Sequence[str], out: NDArray) -> None:
    """Blanks and the words in `missing` become NaN, "below detection" LOW, and any other word TEXT."""
    words = [*BLANKS, *(word.lower() for word in missing)]
    if decimal == ",":
        out[:] = _spelt_out(cells, separator, decimal, words).to_numpy()
        return
    plain = cells.cast(pl.Float64, strict=False)
    others = plain.is_null().arg_true()
    out[:], rest, places = plain.fill_null(TEXT).to_numpy(), cells.gather(others), others.to_numpy()
    # Most of the rest are names or blanks, and the full rules take milliseconds to set up.
    is_blank, is_name = rest.str.to_lowercase().is_in(words), rest.str.contains("^[A-Za-z].*[0-9]")
    out[places[is_blank.to_numpy()]] = np.nan
    if (is_open := ~(is_blank | is_name)).any():
        out[places[is_open.to_numpy()]] = _spelt_out(rest.filter(is_open), separator, decimal, words).to_numpy()
    if missing:
        out[np.isin(out, pl.Series(missing).cast(pl.Float64, strict=False).drop_nulls())] = np.nan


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
