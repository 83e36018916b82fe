"""Which samples must stay on one side of every split. Needless grouping costs little, and missed grouping leaks."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from foldsift.core.errors import listing
from foldsift.core.splits import group_codes
from foldsift.readers import labels, names, vocabulary
from foldsift.readers.options import Options
from foldsift.readers.table import Table

Links = list[tuple[int, int]]
NO_GROUPS = "none"
FEWEST_GROUPS, LARGEST_GROUP, NEIGHBOUR, FEWEST_FEATURES = 6, 12, 6, 20


def find_groups(table: Table, options: Options, smallest_class: int) -> tuple[NDArray, list[str]]:
    """Each sample's group, and in words how they came about."""
    n, is_off = len(table.samples), options.group == NO_GROUPS
    sources = {} if is_off else _by_design(table, options)
    sources["with the same or nearly the same values"] = _near_copies(table.X, 0 if is_off else smallest_class)
    groups, reasons = np.arange(n), []
    for reason, links in sources.items():
        if new := [(a, b) for a, b in dict.fromkeys(links) if groups[a] != groups[b]]:
            graph = coo_array((np.ones(len(new)), groups[np.array(new).T]), shape=(n, n))
            groups = connected_components(graph, directed=False)[1][groups]
            examples = listing((f"{table.samples[a]} = {table.samples[b]}" for a, b in new), 3)
            reasons.append(f"Samples {reason} stay on one side of every split: {examples}.")
    return group_codes(groups, n), reasons


def _links(keys: Sequence[Hashable]) -> Links:
    first: dict[Hashable, int] = {}
    return [(first[key], row) for row, key in enumerate(keys) if key and first.setdefault(key, row) != row]


def _could_be_patients(keys: Sequence[Hashable]) -> bool:
    """Many small groups."""
    sizes = Counter(filter(None, keys))
    return len(sizes) >= max(FEWEST_GROUPS, sizes.total() / 8) and max(sizes.values()) <= LARGEST_GROUP


def _by_design(table: Table, options: Options) -> dict[str, Links]:
    """From the surest source that there is."""
    if options.group:
        if (values := labels.annotation(table, options.group)) is None:
            table.problems.append(f"there is no group column {options.group!r}, only {listing(table.annotations, 12)}.")
        elif blank := [sample for sample, value in zip(table.samples, values, strict=True) if not value]:
            table.problems.append(f"{options.group!r} is blank for {listing(blank)}. Give every sample its group.")
        return {f"with the same {options.group!r}": _links(values or [])}
    titles = [title for title in table.annotations if title.casefold() != (options.label or table.label).casefold()]
    columns = {title: labels.annotation(table, title) or [] for title in titles}
    people = {
        title: cells for title, cells in columns.items() if vocabulary.is_person(title) and cells != table.samples
    }
    for title, cells in people.items():
        if any(cells) and cells.count("") >= len(cells) / 4 and not _links(cells):  # as merged cells are exported
            table.problems.append(
                f"{title!r} is blank for {cells.count('')} samples, and never repeats. Give every sample its patient, "
                "or use --group none if they are all unrelated."
            )
    if found := {
        f"with the same {title!r}": _links(cells) for title, cells in people.items() if len(set(cells) - {""}) > 1
    }:
        return found
    if links := _from_stems(table.samples) or _from_endings(table.samples):
        return {"with the same stem in their IDs": links}
    # Only one such column is taken: two could cross, and would then join everything.
    title = next((title for title, cells in columns.items() if _names_patients(title, cells)), "")
    return {f"with the same {title!r}": _links(columns[title])} if title else {}


def _names_patients(title: str, cells: list[str]) -> bool:
    """Under any name: text that repeats in small groups, or numbers that nearly all repeat."""
    filled = [cell for cell in cells if cell]
    if not _could_be_patients(cells) or any(map(names.DATE.fullmatch, filled)) or len(set(filled)) == len(filled):
        return False
    if title.lower() == "group":  # as often the treatment, unless it has many values
        return len(set(filled)) > 12
    if vocabulary.is_clinical(title, wholly=False) or {"well", "row", "column", "lane", "run"} & {*names.words(title)}:
        return False
    sizes = Counter(Counter(filled).values())
    if all(re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?", cell) for cell in filled):
        is_even = max(count for size, count in sizes.items() if size > 1) >= 0.7 * sizes.total()
        return all(map(str.isdigit, filled)) and (
            is_even or bool({"id", "code", "barcode", "no", "nr"}.intersection(names.words(title)))
        )
    return 2 * len(filled) > len(cells)


def _from_stems(ids: list[str]) -> Links:
    """P01_a and P01_b: the shortest beginning that gives many small groups, whose members go on in a few ways."""
    parts = [
        re.findall(
            r"(?<=\d)(?:[a-z]|rep\d+)(?![^\W_])|[^\W_]+?(?=(?<=\d)(?:[a-z]|rep\d+)(?![^\W_])|[\W_]|$)", name.casefold()
        )
        for name in ids
    ]
    for length in range(1, max(map(len, parts))):
        stems = [tuple(found[:length]) for found in parts]
        links = _links(stems)
        endings = {tuple(parts[row][length : length + 1]) for link in links for row in link}
        if links and _could_be_patients(stems) and len(endings) <= min(LARGEST_GROUP, max(Counter(stems).values()) + 4):
            return links
    return []


def _from_endings(ids: list[str]) -> Links:
    """Tumor_P07 and Normal_P07, or N107 and T107. But ctrl_7 and case_7 are only counted alike."""
    parts = [re.fullmatch(r"(.+?)(?:[\W_]+([a-z]*))?(\d+)", name.casefold()) for name in ids]
    if not all(parts):
        return []
    heads, letters, numbers = zip(*(part.groups("") for part in parts if part), strict=True)
    are_visits = all(re.fullmatch(r"pre|post|before|after|baseline|(v|t|d|visit|day)\d+", head) for head in heads)
    are_patients = min(map(int, numbers)) > 1 or all(
        letter in ("p", "s", "id") or letter in vocabulary.PERSON for letter in letters
    )
    endings = list(zip(letters, numbers, strict=True))
    links = _links(endings) if len(set(heads)) <= 4 and _could_be_patients(endings) else []
    return links if (are_visits or are_patients) and 4 * len(links) >= len(ids) else []


def _near_copies(X: NDArray, smallest_class: int) -> Links:
    """Pairs that are under half as far apart as either is from its sixth neighbour, on standardised features."""
    n, step = len(X), max(X.shape[1] // (1000 if len(X) < 2000 else 300), 1)
    values, by_start = X[:, ::step], defaultdict(list)
    for row, start in enumerate(values):
        by_start[names.canonical(start)].append(row)
    alike = {row for rows in by_start.values() if len(rows) > 1 for row in rows}
    links = _links([row in alike and not np.isnan(X[row]).all() and hash(names.canonical(X[row])) for row in range(n)])
    # In a small class, the sixth neighbour would be of the other class.
    if (neighbour := min(NEIGHBOUR, smallest_class - 1)) < 2 or values.shape[1] < FEWEST_FEATURES:
        return links

    seen = np.isfinite(values)
    Z = np.where(seen, values, 0)
    Z = np.where(seen, Z - Z.sum(axis=0) / np.maximum(seen.sum(axis=0), 1), 0)
    Z /= np.maximum(np.sqrt(np.square(Z).mean(axis=0)), 1e-300)
    squares, reach, close = np.square(Z).sum(axis=1), np.empty(n), []
    for start in range(0, n, 1000):
        distances = squares[start : start + 1000, None] + squares - 2 * Z[start : start + 1000] @ Z.T
        reach[start : start + 1000] = np.partition(distances, neighbour, axis=1)[:, neighbour] / 4
        close += [(start + a, b) for a, b in np.argwhere(distances < reach[start : start + 1000, None]).tolist()]
    both_ways = set(close)
    return links + [(a, b) for a, b in close if a < b and (b, a) in both_ways and seen[a].any() and seen[b].any()]
