"""Sample sheets and annotation files. They are joined to the data by ID, and never by position."""

import re
from collections import Counter
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from foldsift.core.errors import InputError, listing
from foldsift.readers import kinds, limits, matching, names, vocabulary
from foldsift.readers.formats import frame, geo, xlsx
from foldsift.readers.options import Request, Sheet
from foldsift.readers.table import Table
from foldsift.readers.text.cells import find_header, separated, split
from foldsift.readers.text.lines import read_lines

MAX_COLUMNS = 2000


def read_sheet(source: Any, label: str) -> Sheet:
    if kinds.is_frame(source):
        return {str(title): frame.texts(cells) for title, cells in frame.with_index(source).items()}
    if kinds.READERS.get(kinds.suffix_of(Path(source))) == "xlsx":
        lines, separator = xlsx.worksheet_lines(Path(source), None), xlsx.SEPARATOR
    else:
        raw = read_lines(Path(source))
        if raw and raw[0][1].startswith(("!Series_", "!Sample_")):
            return geo.sample_sheet(raw)
        lines, separator = separated(geo.platform_table(raw) or raw)
    # In a narrow table a title can look like a header, so look for the label first. cBioPortal has it in a comment too.
    starts = [i for i, (_, line) in enumerate(lines[:30]) if names.find(label, split(line, separator)) is not None]
    n_comments = next((i for i, (_, line) in enumerate(lines) if not line.startswith("#")), 0)
    is_commented = n_comments in starts or (
        n_comments > 2 and len({line.count(separator) for _, line in lines[:3]}) == 1
    )
    header, body = find_header(lines[n_comments if is_commented else min(starts, default=0) :], separator)
    if len(body) > limits.MAX_FEATURES or len(header) > MAX_COLUMNS:
        raise InputError(f"a sheet can have {limits.MAX_FEATURES:,} rows and {MAX_COLUMNS:,} columns.")
    rows: list[list[str]] = []
    for number, line in body:
        if any((cells := split(line, separator))[len(header) :]):
            raise InputError(f"line {number} has {len(cells)} cells, but the header has {len(header)}. Correct it.")
        if not re.match(r"#\D", line):
            rows.append(cells[: len(header)] + [""] * (len(header) - len(cells)))
    while rows and sum(map(bool, rows[-1])) == 1 and " " in rows[-1][0]:  # a footnote
        rows.pop()
    if not rows:
        raise InputError("it has a header but no rows.")
    return dict(zip(names.told_apart(header), map(list, zip(*rows, strict=True)), strict=True))


def join_sheet(table: Table, request: Request) -> Table:
    """The samples that the sheet lists, under its IDs and with its columns."""
    sheet, (title, hits) = request.sheet, matching.best_hits(table.samples, request)
    ids = sheet[title]
    if not hits:
        raise InputError(
            f"none of its samples is in the sheet. It has {listing(table.samples, 3)}, and the sheet has "
            f"{listing(ids, 3)}. Give both the same IDs."
        )
    hits = matching.one_for_each(hits, table.samples, None)
    used, excluded = {ids[hit.row] for hit in hits.values()}, {name.casefold() for name in request.options.exclude}
    distinct = Counter(row[list(sheet).index(title)] for row in set(zip(*sheet.values(), strict=True)))
    if repeated := sorted(name for name in used if distinct[name] > 1):
        table.problems.append(
            f"the sheet's column {title!r} lists {listing(repeated)} more than once. Give each sample one row."
        )

    only_data = [name for place, name in enumerate(table.samples) if place not in hits]
    only_sheet = [name for name in ids if name and name not in used and name.casefold() not in excluded]
    if suspects := _mistyped(only_data, only_sheet, hits, used):
        table.problems.append(
            f"some sample IDs are only in the data: {listing(suspects)}"
            + f"; only in the sheet: {listing(only_sheet)}" * bool(only_sheet)
            + ". Correct them, add them to the sheet, or leave them out with --exclude."
        )
    if only_sheet:
        table.notes.append(
            f"{len(only_sheet):,} row(s) of the sheet have no data in this file: {listing(only_sheet, 3)}."
        )
    table.set_aside |= {"not in the sample sheet": only_data} if only_data else {}

    if loose := [
        f"{table.samples[place]} = {ids[hit.row]}"
        for place, hit in hits.items()
        if table.samples[place] != ids[hit.row]
    ]:
        table.notes.append(f"Matched to the sheet's column {title!r}: {listing(loose, 2)}.")
    rows = [hits[place].row for place in sorted(hits)]
    table = table.only_samples(np.isin(np.arange(len(table.samples)), list(hits)))
    own = {name: cells for name, cells in table.annotations.items() if names.find(name, list(sheet)) is None}
    table.annotations = {name: [cells[row] for row in rows] for name, cells in sheet.items()} | own
    table.samples = table.annotations[title]
    return table


def _mistyped(only_data: list[str], only_sheet: list[str], hits: matching.Hits, used: set[str]) -> list[str]:
    """Names like an ID that has no data. One or two like the other samples' are more likely forgotten than unwanted."""
    hit, shapes = next(iter(hits.values())), set(map(names.shape, used))
    cores = {name: name.removeprefix(hit.before).removesuffix(hit.after) for name in only_data}
    alike = [name for name, core in cores.items() if names.shape(core) in shapes]
    unused = [name.casefold() for name in only_sheet]
    close = [name for name in only_data[:200] if get_close_matches(cores[name].casefold(), unused, 1)]
    return list(dict.fromkeys(close + (alike if only_sheet or len(alike) <= 2 else [])))


def feature_names(table: Table, wanted: str | Path | None) -> list[str]:
    """Labels to show beside the feature IDs: from a column of the file, or from an annotation file."""
    columns, ids = table.feature_annotations, table.ids_in_file
    if wanted is not None and (found := names.find(str(wanted), list(columns))) is not None:
        return list(columns.values())[found]
    if wanted is not None:
        if not Path(wanted).is_file():
            raise InputError(
                f"`names` is {str(wanted)!r}, but that is no file, and no column. It has {listing(columns) or 'none'}."
            )
        listed = read_sheet(wanted, "ID")
        key = max(listed, key=lambda title: len(set(ids).intersection(listed[title])))
        if not set(ids).intersection(listed[key]):
            raise InputError(f"{wanted} lists none of its features, such as {listing(ids, 3)}. Check `names`.")
        row_of = {name: row for row, name in enumerate(listed.pop(key))}
        columns = {
            title: [cells[row_of[name]] if name in row_of else "" for name in ids] for title, cells in listed.items()
        }
    titles = sorted(filter(vocabulary.FEATURE_NAME.fullmatch, columns), key=lambda title: "descr" in title.lower())
    cells = columns[titles[0]] if titles else next(iter(columns.values()), []) if wanted else []
    shown = ["" if names.is_blank(cell) or cell == "---" else re.sub(r"\s*///\s*", ";", cell) for cell in cells]
    return shown if any(shown) and shown != ids else []
