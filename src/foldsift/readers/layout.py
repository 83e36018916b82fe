"""Finding the samples, features and annotations in a grid."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.readers import names
from foldsift.readers.request import Request
from foldsift.readers.table import Table
from foldsift.readers.text.grid import Grid

SAY_WHICH = "Say where the samples are, with --samples-in rows or --samples-in columns (in a config, samples_in)."


def to_table(grid: Grid, request: Request) -> Table:
    grid = _with_names_first(grid, request)
    samples_in, notes = request.options.samples_in or _orientation(grid, request), grid.notes
    if samples_in is None:
        samples_in = _likelier_orientation(grid)
        notes = [*notes, f"No labels or sample sheet say where the samples are; they were taken to be in {samples_in}."]
    table = samples_in_rows(grid, request) if samples_in == "rows" else _samples_in_columns(grid, request)
    return replace(table, notes=notes + table.notes)


def _with_names_first(grid: Grid, request: Request) -> Grid:
    """Empty columns on the left are dropped. If samples stand left of the feature IDs, those move to the front."""
    order = list(range(len(grid.header)))
    while len(order) > 2 and order[1] in grid.columns and not (grid.header[order[0]] or any(grid.columns[order[0]])):
        order.pop(0)
    label = request.options.label or "class"
    if names.find(label, grid.header) is None and not _is_text(grid.values[:, order[0]]):
        is_sample = grid.header[order[0]].casefold() in request.sample_ids
        for j, cells in grid.columns.items():
            if _is_text(grid.values[:, j]) and (is_sample or names.find(label, cells) is not None):
                order.insert(0, order.pop(order.index(j)))
                break
    if order[0] == 0:
        return grid
    place = {old: new for new, old in enumerate(order)}
    return replace(
        grid,
        header=[grid.header[j] for j in order],
        values=grid.values[:, order],
        columns={place[j]: grid.columns[j] for j in order if j in grid.columns},
        rows={i: [cells[j] for j in order] for i, cells in grid.rows.items()},
        strays={(i, place[j]): text for (i, j), text in grid.strays.items()},
    )


def _orientation(grid: Grid, request: Request) -> str | None:
    def overlap(cells: list[str], ids: Collection[str]) -> int:
        return len({cell.casefold() for cell in cells}.intersection(ids)) if ids else 0

    down = [grid.columns[j] for j in grid.columns if j == 0 or request.is_annotation(grid.header[j])]
    for ids, if_down, if_across in ((request.sample_ids, "rows", "columns"), (request.feature_ids, "columns", "rows")):
        in_column, in_header = max(overlap(cells, ids) for cells in down), overlap(grid.header[1:], ids)
        if in_column != in_header:
            return if_down if in_column > in_header else if_across
        if in_column:
            raise InputError(f"the same IDs are in both its header and its first column. {SAY_WHICH}")

    label = request.options.label or "class"
    in_header, in_column = (names.find(label, cells) is not None for cells in (grid.header, grid.columns[0]))
    if in_header and in_column:
        raise InputError(f"{label!r} is both a column and a row. {SAY_WHICH}")
    return "rows" if in_header else "columns" if in_column else None


def _likelier_orientation(grid: Grid) -> str:
    def repeats(cells: list[str]) -> bool:
        return len(set(cells[1:])) <= len(cells) / 3

    if any(j and repeats(cells) for j, cells in grid.columns.items()) or names.SAMPLE_ID.fullmatch(grid.header[0]):
        return "rows"
    return "columns" if any(map(repeats, grid.rows.values())) or len(grid.values) > len(grid.header) else "rows"


def _is_text(values: NDArray) -> bool:
    return bool(np.isinf(values).sum() > np.isfinite(values).sum())


def _id_column(grid: Grid, request: Request) -> int | None:
    options, header = request.options, grid.header
    if options.id:
        if (found := names.find(options.id, header)) is None:
            raise InputError(f"there is no ID column {options.id!r}. The columns are {listing(header)}.")
        return found
    free = [j for j in grid.columns if header[j].casefold() not in request.named and header[j].lower() != "class"]
    in_sheet = {j: sum(cell.casefold() in request.sample_ids for cell in set(grid.columns[j])) for j in free}
    named = [j for j in free if names.SAMPLE_ID.fullmatch(header[j])]
    if request.sample_ids and any(in_sheet.values()):
        return max([*named, *free], key=in_sheet.__getitem__)
    if named or 0 not in free:
        return max(named, key=lambda j: len(set(grid.columns[j])), default=None)
    # A first column of serial numbers would give the class away in a file that is sorted by class.
    first, cells = grid.values[:, 0], grid.columns[0]
    is_serial = all(map(str.isdigit, cells)) and (
        any(cell.startswith("0") and cell != "0" for cell in cells) or _counts_up(first)
    )
    is_id = _is_text(first) or is_serial or request.is_annotation(header[0])
    return 0 if is_id and len(set(cells)) == len(cells) else None


def _counts_up(values: NDArray) -> bool:
    return len(values) > 5 and bool((np.diff(values) > 0).all() or (np.diff(np.sort(values)) == 1).all())


def samples_in_rows(grid: Grid, request: Request, describing: frozenset[int] = frozenset()) -> Table:
    """`describing` are columns that the format declares not to be features."""
    header, id_column = grid.header, _id_column(grid, request)
    set_aside = {j for j in grid.columns if request.is_annotation(header[j])} | describing | {id_column}
    label = names.find(request.options.label or "class", header)
    # With no labels nothing will be fitted, and a text column may be the label that the user is after.
    if request.feature_ids or (label is None and not request.sample_ids):
        set_aside |= {j for j in grid.columns if _is_text(grid.values[:, j])}
    set_aside -= {j for j in grid.columns if header[j].casefold() in request.feature_ids}
    columns = np.array([j for j in range(len(header)) if j not in set_aside], int)

    def advice(_: int, column: int) -> str:
        if not _is_text(grid.values[:, column]):
            return "Correct the cell, or leave it empty if the value is missing."
        return f"If it is not a feature, leave it out with --exclude {header[column]!r} (in a config, exclude)."

    X = grid.numbers(np.arange(len(grid.values)), columns, advice)
    annotations = {}
    for j in sorted(j for j in set_aside if j is not None and any(grid.columns[j])):
        if header[j] in annotations and header[j]:
            raise InputError(f"two columns are named {header[j]!r}. Rename or remove one.")
        annotations[header[j]] = grid.columns[j]
    samples = names.numbered(len(X)) if id_column is None else grid.columns[id_column]
    table = Table(X, samples, [header[j] for j in columns], annotations)
    roles = {*request.named, "class"} | ({header[id_column].casefold()} if id_column is not None else set())
    if others := [name for name in annotations if name.casefold() not in roles]:
        table.notes.append(f"Columns that are not features: {listing(others)}.")
    return table


def _samples_in_columns(grid: Grid, request: Request) -> Table:
    header, ids = grid.header, grid.columns[0]
    describing = [i for i in grid.rows if ids[i] and request.is_annotation(ids[i])]
    label_row = names.find(request.options.label or "class", ids)
    if request.feature_ids or (label_row is None and not request.sample_ids):
        describing += [i for i in grid.rows if _is_text(grid.values[i, 1:])]
    describing = [i for i in describing if ids[i].casefold() not in request.feature_ids]
    rows = np.setdiff1d(np.arange(len(ids)), describing)

    # Text beside the feature IDs, such as gene symbols, and columns with nothing in them.
    others = [
        j for j in grid.columns if j and (_is_text(grid.values[rows, j]) or not (header[j] or any(grid.columns[j])))
    ]
    others = [j for j in others if not header[j] or header[j].casefold() not in request.sample_ids]
    if label_row in grid.rows:
        labels = {cell for j, cell in enumerate(grid.rows[label_row]) if j not in others}
        others = [j for j in others if not grid.rows[label_row][j] or grid.rows[label_row][j] not in labels]
    others += [
        j for j in grid.columns if j and header[j] and names.find(header[j], request.options.exclude) is not None
    ]
    columns = np.setdiff1d(np.arange(1, len(header)), others)

    def advice(row: int, _: int) -> str:
        if not _is_text(grid.values[row, columns]):
            return "Correct the cell, or leave it empty if the value is missing."
        return f"If that row is not a feature, leave it out with --exclude {ids[row]!r} (in a config, exclude)."

    annotations = {ids[i]: [grid.rows[i][j] for j in columns] for i in describing}
    table = Table(
        grid.numbers(rows, columns, advice).T,
        [header[j] for j in columns],
        [ids[i] for i in rows],
        annotations,
        "columns",
    )
    table.left_out = [header[j] for j in others]
    if any(table.left_out):
        table.notes.append(f"Columns that are not samples: {listing(filter(None, table.left_out))}.")
    return table
