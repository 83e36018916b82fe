"""C4.5's pair of files: .names declares the columns, and .data ends each row with the class."""

from collections.abc import Iterator
from pathlib import Path

from foldsift.core.errors import InputError
from foldsift.readers import limits
from foldsift.readers.formats.declared import Attribute, read_declared
from foldsift.readers.kinds import COMPANIONS, companion, suffix_of
from foldsift.readers.options import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import split
from foldsift.readers.text.lines import Line, read_lines


def read(path: Path, request: Request) -> Table:
    if (other := companion(path)) is None:
        raise InputError(f"C4.5 data needs a {COMPANIONS[suffix_of(path)]} file of the same name beside it.")
    declarations, data = (path, other) if suffix_of(path) == ".names" else (other, path)
    entries = _entries(declarations)
    classes, attributes = split(next(entries, (0, ""))[1], ","), []
    for number, entry in entries:
        name, colon, kind = (part.strip() for part in entry.rpartition(":"))
        if not colon:
            raise InputError(f"line {number} of {declarations.name} should read 'name: continuous'.")
        attributes.append(Attribute(name, split(kind, ",") if "," in kind else None))
        limits.check_extent(1, len(attributes))
    return read_declared([*attributes, Attribute("class", classes)], [*_entries(data)], request)


def _entries(path: Path) -> Iterator[Line]:
    """Lines without their comments and closing full stops. One that ends in a comma goes on in the next."""
    entry = ""
    for number, line in read_lines(path):
        entry += line.partition("|")[0].strip()
        if entry and (not entry.endswith(",") or suffix_of(path) == ".data"):
            yield number, entry.removesuffix(".")
            entry = ""
