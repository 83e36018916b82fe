"""WEKA's ARFF. SciPy's reader takes neither string attributes nor all quoted values."""

import re
from pathlib import Path

from foldsift.core.errors import InputError
from foldsift.readers.formats.declared import Attribute, read_declared
from foldsift.readers.options import Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import joined
from foldsift.readers.text.lines import Line, read_lines

_WORD = r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|([^\s,{}%]+)"""
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+(?:{_WORD})\s*(\{{.*\}}|\w+)", re.I)
_VALUE = re.compile(rf"{_WORD}|%.*|\{{.*?\}}")  # the last two are a comment and a weight


def read(path: Path, request: Request) -> Table:
    lines = [line for line in read_lines(path) if not line[1].lstrip().startswith("%")]
    attributes: list[Attribute] = []
    for place, (number, line) in enumerate(lines):
        if line.strip().lower().startswith("@data") and attributes:
            return read_declared(attributes, [*map(_row, lines[place + 1 :])], request)
        if found := _ATTRIBUTE.match(line):
            values = _values(found[4][1:-1]) if found[4].startswith("{") else None
            attributes.append(Attribute(re.sub(r"\\(.)", r"\1", found[1] or found[2] or found[3] or ""), values))
        elif not line.strip().lower().startswith("@relation"):
            raise InputError(f"line {number} is neither @relation, @attribute nor @data. Check that this is ARFF.")
    raise InputError("it has no @data line, so it is cut short or not ARFF.")


def _values(text: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", found[found.lastindex]) for found in _VALUE.finditer(text) if found.lastindex]


def _row(line: Line) -> Line:
    number, text = line
    if text.lstrip().startswith("{"):
        raise InputError(f"line {number} is in sparse form. Convert it with WEKA's SparseToNonSparse filter.")
    return number, joined(_values(text), ",") if re.search(r"""[\s'"%{]""", text) else text
