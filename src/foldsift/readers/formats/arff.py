"""WEKA's ARFF. SciPy's reader takes neither string attributes nor all quoted values."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from foldsift.core.errors import InputError
from foldsift.readers import limits
from foldsift.readers.formats.declared import Attribute, read_declared
from foldsift.readers.request import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import split, unquoted
from foldsift.readers.text.lines import Line, read_lines

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'((?:\\.|[^'])*)'|"((?:\\.|[^"])*)"|([^\s{]+))\s*(\{.*\}|\w+)""", re.I)


def read(path: Path, request: Request) -> Table:
    lines = (line for line in read_lines(path) if not line[1].lstrip().startswith("%"))
    attributes: list[Attribute] = []
    for number, line in lines:
        if line.strip().lower().startswith("@data") and attributes:
            return read_declared(attributes, _rows(lines), request)
        if found := _ATTRIBUTE.match(line):
            name, kind = re.sub(r"\\(.)", r"\1", found[1] or found[2] or found[3] or ""), found[4]
            values = split(next(_rows([(number, kind[1:-1])]), (0, ""))[1], ",") if kind.startswith("{") else None
            attributes.append(Attribute(name, kind.lower() in ("numeric", "real", "integer"), values))
            limits.check_extent(1, len(attributes))
        elif not line.strip().lower().startswith("@relation"):
            raise InputError(f"line {number} is neither @relation, @attribute nor @data. Check that this is ARFF.")
    raise InputError("it has no @data line, so it is cut short or not ARFF.")


def _rows(lines: Iterable[Line]) -> Iterator[Line]:
    for number, line in lines:
        if line.lstrip().startswith("{"):
            raise InputError(f"line {number} is in sparse form. Convert it with WEKA's SparseToNonSparse filter.")
        quote = re.search("['\"]", line)
        yield from unquoted([(number, line)], ",", quote[0] if quote else "'", escape="\\")
