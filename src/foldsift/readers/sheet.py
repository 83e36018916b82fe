"""Sample sheets: a row for each sample, joined to the data by ID and never by position."""

from collections import Counter
from itertools import chain, islice
from pathlib import Path

from foldsift.core.errors import InputError, listing
from foldsift.readers import limits, names
from foldsift.readers.kinds import READERS, suffix_of
from foldsift.readers.options import Options
from foldsift.readers.table import Table
from foldsift.readers.text.cells import find_header, separated, split
from foldsift.readers.text.lines import read_lines

Sheet = dict[str, list[str]]
MAX_COLUMNS = 2000


def read_sheet(path: Path, label: str) -> Sheet:
    if READERS.get(suffix_of(path)) == "xlsx":
        from foldsift.readers.formats import xlsx

        lines, separator = xlsx.worksheet_lines(path, None), xlsx.SEPARATOR
    else:
        lines, separator = separated(read_lines(path))
    # In a narrow table a title can look like a header, so look for the label first.
    top = list(islice(lines, 30))
    start = next((i for i, (_, line) in enumerate(top) if names.find(label, split(line, separator)) is not None), 0)
    header, body = find_header(chain(top[start:], lines), separator)
    rows: list[list[str]] = []
    for number, line in body:
        cells = split(line, separator)
        if len(rows) > limits.MAX_SAMPLES or len(cells) > MAX_COLUMNS:
            raise InputError(f"a sample sheet can have {limits.MAX_SAMPLES:,} rows and {MAX_COLUMNS:,} columns.")
        if any(cells[len(header) :]):
            raise InputError(f"line {number} has {len(cells)} cells, but the header has {len(header)}. Correct it.")
        rows.append(cells[: len(header)] + [""] * (len(header) - len(cells)))
    while rows and sum(map(bool, rows[-1])) == 1 and " " in rows[-1][0]:  # a footnote
        rows.pop()
    return dict(zip(names.told_apart(header), map(list, zip(*rows, strict=True)), strict=False))


def join_sheet(table: Table, sheet: Sheet, options: Options) -> Sheet:
    """The sheet's columns, in the order of the table's samples."""
    folded = {sample.casefold() for sample in table.samples}
    titles = list(sheet)
    if (chosen := names.find(options.id, titles)) is not None:
        titles = [titles[chosen]]
    overlaps = {title: len(folded & {cell.casefold() for cell in sheet[title]}) for title in titles}
    best = [title for title in titles if overlaps[title] == max(overlaps.values())]
    best = [title for title in best if names.SAMPLE_ID.fullmatch(title)] or best
    if overlaps[best[0]] and any(sheet[title] != sheet[best[0]] for title in best):
        raise InputError(f"the columns {listing(best)} could each hold the sample IDs. Choose one with --id.")

    excluded = {name.casefold() for name in options.exclude}
    is_case_sensitive = len(folded) < len(table.samples)
    key = str if is_case_sensitive else str.casefold
    ids = {row: cell for row, cell in enumerate(sheet[best[0]]) if cell.casefold() not in excluded}
    if repeated := [cell for cell, count in Counter(map(key, ids.values())).items() if count > 1 and overlaps[best[0]]]:
        raise InputError(f"column {best[0]!r} lists {listing(repeated)} more than once. Give each sample one row.")
    row_of, in_table = {key(cell): row for row, cell in ids.items()}, set(map(key, table.samples))
    only_data = [sample for sample in table.samples if key(sample) not in row_of]
    only_sheet = [cell for cell in ids.values() if key(cell) not in in_table]
    if only_data or only_sheet:
        found = [
            f"only in the {where}: {listing(ids)}" for where, ids in (("data", only_data), ("sheet", only_sheet)) if ids
        ]
        raise InputError(f"some sample IDs are {'; '.join(found)}. Correct them, or leave them out with --exclude.")
    return {title: [cells[row_of[key(sample)]] for sample in table.samples] for title, cells in sheet.items()}
