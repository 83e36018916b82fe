"""Tables with one row for each sample and feature."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.readers import limits, names, vocabulary
from foldsift.readers.options import Request, Sheet
from foldsift.readers.table import Table
from foldsift.readers.text.grid import Grid

# Olink measures some proteins in several panels, and then only its own ID tells the assays apart.
KNOWN = (("SampleID", "Assay", "NPX"), ("SampleID", "OlinkID", "NPX"))
MOST_COLUMNS = 300


def _codes(cells: list[str]) -> tuple[list[str], NDArray]:
    """The distinct cells in order of appearance, and each cell's number among them."""
    numbers: dict[str, int] = {}
    codes = np.array([numbers.setdefault(cell, len(numbers)) for cell in cells])
    return list(numbers), codes


def columns_of(grid: Grid, request: Request) -> list[int] | None:
    """Those of the sample, the feature and the value. A long table whose columns are not known is refused."""
    if wanted := request.options.long:
        found = [names.find(name, grid.header) for name in wanted]
        if len(found) != 3 or None in found:
            raise InputError(
                f"`long` must name three columns: sample, feature, value. It has {listing(grid.header, 30)}."
            )
        return [j for j in found if j is not None]
    if len(grid.header) > min(MOST_COLUMNS, len(grid.values)):
        return None
    known = [[j for name in layout if (j := names.find(name, grid.header)) is not None] for layout in KNOWN]
    if known := [found for found in known if len(found) == 3]:
        return max(known, key=lambda found: len(set(zip(grid.column(found[0]), grid.column(found[1]), strict=True))))

    counts = {int(j): len(set(grid.column(j))) for j in np.flatnonzero(grid.is_text)[:12]}
    n_rows = len(grid.values)
    for a, b in combinations(counts if max(counts.values(), default=0) <= n_rows / 3 else (), 2):
        is_crossed = min(counts[a], counts[b]) >= 5 and n_rows <= counts[a] * counts[b] <= 2 * n_rows
        if is_crossed and len(set(zip(grid.column(a), grid.column(b), strict=True))) == n_rows:
            raise _looks_long(grid)
    return None


def require_wide(grid: Grid, ids: list[str]) -> None:
    if len(grid.header) <= MOST_COLUMNS and len(ids) >= max(5 * len(set(ids)), len(grid.header)):
        raise _looks_long(grid)


def _looks_long(grid: Grid) -> InputError:
    return InputError(
        "it looks like a long table, with a row for each sample and feature. Name those columns and the value's "
        f"with --long SAMPLE FEATURE VALUE (in a config, long). It has {listing(grid.header, 20)}."
    )


def pivot(grid: Grid, columns: list[int], request: Request) -> Table:
    excluded, problems = {name.casefold() for name in request.options.exclude}, list[str]()
    # A row that lacks its sample or its feature holds units or a sum.
    rows = [row for row, pair in enumerate(zip(*map(grid.column, columns[:2]), strict=True)) if all(pair)]
    if len(rows) < len(grid.values):
        grid.notes.append(f"{len(grid.values) - len(rows):,} line(s) without a sample or a feature were passed over.")
        grid = grid.only(rows)
    (samples, i), (features, j) = (_codes(grid.column(column)) for column in columns[:2])
    limits.check_size(len(samples), len(features))
    values = grid.numbers(np.arange(len(i)), np.array(columns[2:]), problems)[:, 0]
    X, seen = np.full((len(samples), len(features)), np.nan), ~np.isnan(values)
    X[i[seen], j[seen]] = values[seen]
    for row in np.flatnonzero(seen & (X[i, j] != values)).tolist():
        if not {samples[i[row]].casefold(), features[j[row]].casefold()} & excluded:
            problems.append(
                f"sample {samples[i[row]]!r} has several values for {features[j[row]]!r}, one on line "
                f"{grid.lines[row][0]}. Choose columns that give one value for each pair with --long, or use --exclude."
            )
            break

    def describing(codes: NDArray) -> Sheet:
        """The columns that have one value for each sample, or for each feature."""
        first, found = np.unique(codes, return_index=True)[1], {}
        for column, title in enumerate(grid.header):
            numbers = np.nan_to_num(grid.values[:, column], nan=0, posinf=1, neginf=-1)
            if column not in columns[1:] and (numbers == numbers[first][codes]).all():
                cells = grid.uncached_column(column)
                if all(cells[row] == cells[other] for row, other in enumerate(first[codes].tolist())):
                    found[title] = [cells[row] for row in first]
        return found

    grid.notes.append(
        f"Read as a long table: sample, feature and value are {listing(grid.header[c] for c in columns)}."
    )
    table = Table(X, samples, features, describing(i), describing(j), notes=grid.notes, problems=problems)
    return table.only_features(np.array([not vocabulary.ASSAY_CONTROL.match(name) for name in features]), "a control")
