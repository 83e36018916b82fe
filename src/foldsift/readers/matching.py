"""Finding a sample sheet's IDs among the names in a data file."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from foldsift.core.errors import InputError, listing
from foldsift.readers import names, vocabulary
from foldsift.readers.options import Request

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_ILLUMINA_INDEX = re.compile(r"_S\d+_(?:L\d{3}|R[12])")


class Hit(NamedTuple):
    """A name is the ID in `row` of the sheet, with this text around it."""

    row: int
    before: str = ""
    after: str = ""


Hits = dict[int, Hit]  # by the name's position


def _tokens(name: str) -> tuple[str, ...]:
    """Punctuation and the X before a digit are set aside, since R's make.names changes them."""
    return tuple(_TOKEN.findall(re.sub(r"^X(?=\d)", "", name).casefold()))


def _equal(found: Sequence[str], ids: Sequence[str]) -> Hits:
    hits: Hits = {}
    keys: list[Callable[[str], Hashable]] = [str, names.essence, _tokens]
    for key in keys:
        taken = {ids[hit.row] for hit in hits.values()}
        rows: dict[Hashable, dict[str, int]] = defaultdict(dict)
        for row, name in enumerate(ids):
            if name and name not in taken:
                rows[key(name)].setdefault(name, row)
        for place in range(len(found)) if rows and len(hits) < len(found) else ():
            if place not in hits and found[place] and len(options := rows.get(key(found[place]), {})) == 1:
                hits[place] = Hit(min(options.values()))
    return hits


def _within(found: Sequence[str], ids: Sequence[str]) -> Hits:
    """An ID inside a path, a longer barcode or a title. The longest wins, and then one that begins a file's name."""
    rows = {_tokens(name): row for row, name in enumerate(ids) if _tokens(name)}
    hits: Hits = {}
    lengths = sorted({len(key) for key in rows}, reverse=True)
    for place, name in enumerate(found):
        spans = list(_TOKEN.finditer(_ILLUMINA_INDEX.split(name)[0]))
        tokens = tuple(span[0].casefold() for span in spans)
        for n in lengths:
            starts = [i for i in range(len(tokens) - n + 1) if tokens[i : i + n] in rows]
            options = [
                Hit(rows[tokens[i : i + n]], name[: spans[i].start()], name[spans[i + n - 1].end() :]) for i in starts
            ]
            if len({hit.row for hit in options}) > 1:
                options = [hit for hit in options if re.fullmatch(r"(.*[/\\])?", hit.before)][-1:]
            if starts:
                hits |= {place: options[-1]} if options else {}
                break
    return hits


def _hits(found: Sequence[str], ids: Sequence[str], quantity: str | None) -> Hits:
    equal = _equal(found, ids)
    if 2 * len(equal) >= min(len(found), len(ids)) and not quantity:
        return equal
    inverse = {hit.row: Hit(row) for row, hit in _within(ids, found).items()}
    is_one_to_one = len(inverse) == len(_within(ids, found))
    return max(equal, _within(found, ids) | equal, inverse if is_one_to_one else {}, key=count_of)


def count_of(hits: Hits) -> tuple[int, int]:
    """The IDs found, and then the names that they account for."""
    return len({hit.row for hit in hits.values()}), len(hits)


def _is_row_numbers(title: str, cells: list[str]) -> bool:
    is_counted = all(map(str.isdecimal, cells)) and max(map(int, cells)) - min(map(int, cells)) < len(cells)
    return is_counted and not vocabulary.SAMPLE_ID.fullmatch(title)


def best_hits(found: Sequence[str], request: Request) -> tuple[str, Hits]:
    """The sheet's column that holds the IDs, and where they are among `found`."""
    sheet, titles = request.sheet, list(request.sheet)
    if (chosen := names.find(request.options.id, titles)) is not None:
        titles = [titles[chosen]]
    titles = [title for title in titles if 2 * len(set(sheet[title])) > len(sheet[title])] or titles[:1]
    # A column that only numbers the rows would match the digits in any name.
    titles = [title for title in titles if not _is_row_numbers(title, sheet[title])] or titles
    hits = {title: _hits(found, sheet[title], request.options.quantity) for title in titles}

    def merit(title: str) -> tuple[int, int, bool]:
        around = sum(len(hit.before + hit.after) for hit in hits[title].values()) // max(len(hits[title]), 1)
        return count_of(hits[title])[0], -around, bool(vocabulary.SAMPLE_ID.fullmatch(title))

    best = [title for title in titles if merit(title) == max(map(merit, titles))]
    if len(hits[best[0]]) > 1 and any(hits[title] != hits[best[0]] for title in best):
        raise InputError(f"the sheet's columns {listing(best)} could each hold the sample IDs. Choose one with --id.")
    return best[0], hits[best[0]]


def one_for_each(hits: Hits, found: Sequence[str], quantity: str | None) -> Hits:
    """Where each sample has several columns, those of `quantity`."""
    n_samples = count_of(hits)[0]
    if n_samples == len(hits) and not quantity:
        return hits
    frames: list[Callable[[Hit], str]] = [
        lambda hit: f"{hit.before} {hit.after}",
        lambda hit: hit.before,
        lambda hit: hit.after,
    ]
    for frame in frames:
        kinds: dict[str, Hits] = defaultdict(dict)
        for place, hit in hits.items():
            kinds[" ".join(frame(hit).strip(" _.:-").split())][place] = hit
        choices = {
            kind: some
            for kind, some in kinds.items()
            if count_of(some) == (len(some), len(some)) and len(some) > 0.8 * n_samples
        }
        if len(choices) > (not quantity):
            return choices[choose(quantity, list(choices))]
    if n_samples == len(hits):
        return hits
    row = next(hit.row for hit in hits.values() if sum(other.row == hit.row for other in hits.values()) > 1)
    alike = listing(found[place] for place, hit in hits.items() if hit.row == row)
    raise InputError(f"{alike} all match one row of the sheet. Give each a row under its full name, or use --exclude.")


def choose(quantity: str | None, choices: list[str]) -> str:
    wanted = " ".join(_tokens(quantity or ""))
    for matches in (str.__eq__, str.__contains__):
        if quantity and len(found := [kind for kind in choices if matches(" ".join(_tokens(kind)), wanted)]) == 1:
            return found[0]
    lead = (
        f"`quantity` is {quantity!r}, which is not one of its columns"
        if quantity
        else "each sample has several columns"
    )
    raise InputError(f"{lead}. Choose one of {listing(choices, 20)} with --quantity (in a config, quantity).")
