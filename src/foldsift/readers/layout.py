"""From a grid to a table: which way round it is, and which of its rows and columns are samples."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.readers import features, limits, long, matching, names, vocabulary
from foldsift.readers.options import Request, Sheet
from foldsift.readers.table import Table
from foldsift.readers.text.grid import Grid, as_slice
from foldsift.readers.text.numbers import TEXT

SAY_WHICH = "Say where the samples are, with --samples-in rows or --samples-in columns (in a config, samples_in)."
MOST_ANNOTATIONS = 200


def to_table(grid: Grid, request: Request) -> Table:
    if columns := long.columns_of(grid, request):
        return long.pivot(grid, columns, request)
    samples_in = request.options.samples_in or _orientation(grid, request)
    return samples_in_rows(grid, request) if samples_in == "rows" else _samples_in_columns(grid, request)


def _naming_columns(grid: Grid, request: Request) -> list[int]:
    """Those that could name the rows: the first that holds anything, text, and any that is called an ID."""
    first = next((j for j, title in enumerate(grid.header) if title or not np.isnan(grid.values[:, j]).all()), 0)
    ends = [*range(min(len(grid.header), 30)), *range(max(len(grid.header) - 30, 0), len(grid.header))]
    called = [
        j
        for j in ends
        if vocabulary.SAMPLE_ID.fullmatch(grid.header[j]) or vocabulary.FEATURE_ID.fullmatch(grid.header[j])
    ]
    chosen = names.find(request.options.id, grid.header)
    return sorted({first, *np.flatnonzero(grid.is_text)[:30].tolist(), *called} | {chosen or first})


def _overlap(cells: list[str], wanted: Collection[str]) -> int:
    return len({cell.casefold() for cell in cells}.intersection(wanted))


def _orientation(grid: Grid, request: Request) -> str:
    """Samples lie where the sheet's IDs are, or across from a model's features, or where the label is."""
    down = [grid.column(j) for j in _naming_columns(grid, request)]
    if request.sheet:
        shares = {"rows": 0.0, "columns": 0.0}
        axes = [("columns", grid.header), *(("rows", cells) for cells in down)]
        for way, cells in sorted(axes, key=lambda axis: len(axis[1])):
            # Not even a column for each of ten quantities would let a much longer axis win.
            if min(1, 10 * len(next(iter(request.sheet.values()))) / len(cells)) >= max(shares.values()):
                hits = matching.best_hits(cells, request)[1]
                n_ids, n_names = matching.count_of(hits)
                if way == "rows" and n_names < 0.7 * len(cells) and any(hit.before for hit in hits.values()):
                    continue  # short IDs are also found inside some genes' names
                shares[way] = max(
                    shares[way], (n_names if way == "columns" or n_ids > 1 else 0) / (len(cells) - (way == "columns"))
                )
        if min(shares.values()) > max(shares.values()) / 2:
            raise InputError(f"the sheet's IDs are in both its header and a column. {SAY_WHICH}")
        if any(shares.values()):
            return max(shares, key=shares.__getitem__)
    if request.feature_ids:
        in_header, in_column = (
            _overlap(grid.header, request.feature_ids),
            max(_overlap(cells, request.feature_ids) for cells in down),
        )
        if in_header != in_column:
            return "rows" if in_header > in_column else "columns"

    is_column = names.find(request.label, grid.header) is not None
    is_row = request.label in grid.marks or any(
        names.find(request.label, cells) is not None and not _repeats(cells) for cells in down
    )
    if is_column and is_row:
        raise InputError(f"{request.label!r} is both a column and a row. {SAY_WHICH}")
    if is_column or is_row or grid.marks or request.options.quantity:
        return "rows" if is_column and not request.options.quantity else "columns"
    has_text_row = (grid.values[:5] == TEXT).mean(axis=1).max() > 0.8
    is_wide = (
        len(grid.values) <= len(grid.header)
        or vocabulary.SAMPLE_ID.fullmatch(grid.header[0])
        or any(map(_repeats, down))
    )
    guess = "rows" if is_wide and not has_text_row and len(grid.values) <= max(2000, len(grid.header)) else "columns"
    grid.notes.append(f"No labels or sample sheet say where the samples are; they were taken to be in {guess}.")
    return guess


def _repeats(cells: list[str]) -> bool:
    return 1 < len(set(cells)) <= len(cells) / 3


def _sample_id_column(grid: Grid, request: Request) -> int | None:
    header, given = grid.header, request.options.id
    if (found := names.find(given, header)) is not None:
        return found
    if given and names.find(given, list(request.sheet)) is None:
        raise InputError(f"there is no ID column {given!r}. The columns are {listing(header)}.")
    free = [
        j for j in _naming_columns(grid, request) if header[j].casefold() not in request.roles | {*request.feature_ids}
    ]
    if request.sheet:
        in_sheet = {
            j: matching.count_of(matching.best_hits(grid.column(j), request)[1])[0]
            for j in _naming_columns(grid, request)
        }
        if any(in_sheet.values()):
            return max(in_sheet, key=lambda j: (in_sheet[j], grid.is_text[j]))
    filled = {j: [cell for cell in grid.column(j) if cell] for j in free}
    if called := [j for j in free if vocabulary.SAMPLE_ID.fullmatch(header[j]) and filled[j]]:
        return max(called, key=lambda j: len(set(filled[j])))
    distinct = [j for j in free if len(set(filled[j])) == len(grid.values)]
    is_first_an_id = 0 in distinct and 0 in features.not_features(grid.values[:, :50], header[:50], request)
    return next(
        (j for j in distinct if grid.is_text[j] and j < 3),
        0 if is_first_an_id and all(map(str.isdigit, filled[0])) else None,
    )


def samples_in_rows(grid: Grid, request: Request, declared: Collection[int] = ()) -> Table:
    """`declared` are columns that the format says hold codes."""
    header, id_column = grid.header, _sample_id_column(grid, request)
    ids = names.numbered(len(grid.values)) if id_column is None else grid.column(id_column)
    label = names.find(request.label, header)
    long.require_wide(grid, ids)
    # A row with no class, and no ID or one like Total, holds units, limits, sums or a legend.
    classes = [""] * len(ids) if label is None else grid.column(label)
    has_id = [bool(name) and not vocabulary.SUMMARY.fullmatch(name) for name in ids]
    is_sample = np.array(has_id) | (np.array(classes) != "")
    rows, problems = np.flatnonzero(is_sample), list[str]()
    reasons = features.not_features(grid.values[as_slice(rows)], header, request, declared)
    reasons |= {} if id_column is None else {id_column: features.ROLE}
    columns = np.setdiff1d(np.arange(len(header)), list(reasons))
    table = Table(
        grid.numbers(rows, columns, problems),
        [ids[i] for i in rows],
        [header[j] for j in columns],
        notes=grid.notes,
        problems=problems,
    )
    if passed := [number for (number, _), is_kept in zip(grid.lines, is_sample, strict=True) if not is_kept]:
        table.notes.append(f"Lines that are no sample were passed over: {listing(passed)}.")
    return _annotated(table, header, reasons, lambda j: [grid.column(j)[i] for i in rows])


def _annotated(table: Table, titles: list[str], reasons: dict[int, str], cells_of: Callable[[int], list[str]]) -> Table:
    """What is not a feature describes the samples."""
    if len(reasons) > max(len(table.features), 2000):
        raise InputError("most of it is text, where numbers are needed. Check that this is the right file.")
    for j, reason in sorted(reasons.items()):
        if reason not in (features.ROLE, features.EMPTY):
            table.set_aside.setdefault(reason, []).append(titles[j])
        if reason == features.ROLE and titles[j] in table.annotations and table.annotations[titles[j]] != cells_of(j):
            table.problems.append(f"two columns are named {titles[j]!r}. Rename or remove one.")
        if reason not in (features.EMPTY, features.COUNTER):
            table.annotations[titles[j]] = cells_of(j)
    return table


def _feature_id_column(grid: Grid, request: Request, free: list[int]) -> int:
    header, given = grid.header, request.options.id
    if (found := names.find(given, header)) is not None:
        return found
    if given and names.find(given, list(request.sheet)) is None:
        raise InputError(f"there is no ID column {given!r}. The columns are {listing(header, 12)}.")
    if not free:
        raise InputError("no column names the features. Add one, on the left.")

    def merit(j: int) -> tuple:
        cells, is_text = grid.column(j), bool(grid.is_text[j])
        is_distinct, is_called = len(set(cells)) > 0.6 * len(cells), bool(vocabulary.FEATURE_ID.fullmatch(header[j]))
        is_first = j == _naming_columns(grid, request)[0] and (
            is_text or bool((grid.values[:, j] > np.floor(grid.values[:, j])).any())
        )
        wanted = _overlap(cells, request.feature_ids) if request.feature_ids else 0
        return wanted, is_distinct and is_first, is_distinct and is_called, is_distinct and is_text, -j

    return max(free, key=merit) if len(free) > 1 else free[0]


def _sample_columns(grid: Grid, request: Request, label_row: list[str] | None) -> dict[int, str]:
    """The samples' names, by column. Those that may be mistyped are included, for the join to judge."""
    header, quantity = grid.header, request.options.quantity
    excluded = {name.casefold() for name in (*request.options.exclude, request.options.id or "")}
    kinds = grid.marks.get("Type", ["E"] * len(header))  # as Perseus marks its samples
    numeric = [
        j
        for j, title in enumerate(header)
        if not grid.is_text[j] and title.casefold() not in excluded and kinds[j] == "E"
    ]
    if request.sheet:
        titles = [header[j] for j in numeric]
        title, hits = matching.best_hits(titles, request)
        if hits:
            chosen = (
                matching.one_for_each(hits, titles, quantity) if len(set(titles)) == len(titles) or quantity else hits
            )
            first, is_one_kind = next(iter(chosen.values())), len(chosen) == len(hits)
            found = {place: request.sheet[title][hit.row] for place, hit in chosen.items()}
            if loose := [f"{titles[place]} = {name}" for place, name in found.items() if titles[place] != name]:
                grid.notes.append(f"Matched to the sheet's column {title!r}: {listing(loose, 2)}.")
            for place, name in enumerate(titles):
                is_framed = (
                    name.startswith(first.before) and name.endswith(first.after) and (first.before or first.after)
                )
                is_among = min(chosen) - 3 < place < max(chosen) + 3 or names.shape(name) == names.shape(
                    titles[min(chosen)]
                )
                is_other = (
                    (not place and not grid.is_text.any())
                    or vocabulary.ABOUT_A_FEATURE.match(name)
                    or np.isnan(grid.values[:, numeric[place]]).all()
                )
                if place not in hits and (
                    is_framed or (is_among and is_one_kind and not is_other and not first.before + first.after)
                ):
                    found[place] = name.removeprefix(first.before).removesuffix(first.after)
            return {numeric[place]: found[place] for place in sorted(found) if found[place].casefold() not in excluded}
    if quantity:
        around = re.compile(rf"{re.escape(quantity)}[ _.:]+(.+)|(.+?)[ _.:]+{re.escape(quantity)}", re.I)
        found = {j: match[1] or match[2] for j in numeric if (match := around.fullmatch(header[j]))}
        parts = [set(name.split()) for name in found.values()]  # a column that sums others is named by a part of theirs
        return {j: name for j, name in found.items() if sum(set(name.split()) < other for other in parts) < 2}
    if label_row:
        numeric = [j for j in numeric if label_row[j] or not vocabulary.ABOUT_A_FEATURE.match(header[j])]
    runs = np.split(
        np.array(numeric, int),
        np.flatnonzero(grid.is_text.cumsum()[numeric][1:] > grid.is_text.cumsum()[numeric][:-1]) + 1,
    )
    numeric = [
        int(j) for run in runs for j in run if len(run) > max(map(len, runs)) / 4 or (label_row and label_row[j])
    ]
    is_first_a_name = not grid.is_text.any() and not (label_row and label_row[0].casefold() != request.label.casefold())
    return {
        j: header[j]
        for j in numeric
        if not vocabulary.ABOUT_A_FEATURE.match(header[j]) and not (is_first_a_name and j == 0)
    }


def _samples_in_columns(grid: Grid, request: Request) -> Table:
    header, naming = grid.header, _naming_columns(grid, request)
    labelled = (
        (j, i)
        for j in naming
        if (i := names.find(request.label, grid.column(j))) is not None and not _repeats(grid.column(j))
    )
    label_column, label_row = next(labelled, (None, None))
    samples = _sample_columns(grid, request, None if label_row is None else grid.row(label_row))
    samples.pop(label_column, None)  # type: ignore[arg-type]
    free = [j for j in naming if j not in samples]
    id_column = _feature_id_column(grid, request, free)
    ids, columns, problems = grid.column(id_column), np.array([j for j in samples if j != id_column], int), list[str]()
    if label_column is not None:  # rows that describe the samples may have their titles in a column of their own
        ids = [name or other for name, other in zip(ids, grid.column(label_column), strict=True)]
    limits.check_size(len(columns), min(len(ids), limits.MAX_FEATURES))

    reasons = features.not_features(grid.values[:, as_slice(columns)].T, ids, request)
    rows = np.setdiff1d(np.arange(len(ids)), list(reasons))
    X = grid.numbers(rows, columns, problems).T
    table = Table(
        X,
        [samples[j] for j in columns],
        [ids[i] for i in rows],
        samples_in="columns",
        notes=grid.notes,
        problems=problems,
    )
    table.annotations = {title: [cells[j] for j in columns] for title, cells in grid.marks.items() if title != "Type"}
    others = [j for j, title in enumerate(header) if j not in samples and j != id_column and title]
    kept = (
        others
        if len(others) <= 30
        else [j for j in others if grid.is_text[j] or header[j] == request.options.names][:MOST_ANNOTATIONS]
    )
    table.feature_annotations = {header[j]: _picked(grid.column(j), rows) for j in kept}
    table.set_aside |= {"about the features": [header[j] for j in others]} if others else {}
    return _without_decoys(_annotated(table, ids, reasons, lambda i: _picked(grid.row(i), columns)))


def _picked(cells: list[str], positions: NDArray) -> list[str]:
    return [cells[position] for position in positions.tolist()]


def _without_decoys(table: Table) -> Table:
    """Search engines mark decoys and contaminants with a + in a column of their own."""
    flags: Sheet = {
        title: cells for title, cells in table.feature_annotations.items() if vocabulary.DECOY_FLAG.fullmatch(title)
    }
    marks = {title: np.isin(cells, ["+", "True", "TRUE"]) for title, cells in flags.items()}
    columns = [table.features, *(cells for title, cells in table.feature_annotations.items() if title == "Protein")]
    is_prefixed = np.any(
        [pl.Series(cells, dtype=pl.String).str.contains("^(REV__|rev_|contam_)").to_numpy() for cells in columns],
        axis=0,
    )
    marks |= {"by their IDs": is_prefixed} if is_prefixed.any() else {}
    if not any(found.any() for found in marks.values()):
        return table
    counts = ", ".join(f"{title} {found.sum()}" for title, found in marks.items())
    return replace(table.only_features(~np.any([*marks.values()], axis=0), f"flagged: {counts}"))
