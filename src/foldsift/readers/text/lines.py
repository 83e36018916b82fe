"""A text file as numbered lines."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from foldsift.core.errors import InputError
from foldsift.readers import limits
from foldsift.readers.kinds import COMPRESSIONS

Line = tuple[int, str]


def read_lines(path: Path) -> Iterator[Line]:
    """The lines that are not empty, without their ends. A byte that is not UTF-8 shows as its code."""
    opener = import_module(COMPRESSIONS.get(path.suffix.lower(), "io")).open
    with opener(path, "rt", encoding="utf-8-sig", errors="backslashreplace") as file:
        for number, line in enumerate(iter(partial(file.readline, limits.MAX_LINE), ""), 1):
            if len(line) == limits.MAX_LINE:
                raise limits.too_large(f"over {limits.MAX_LINE:,} characters on line {number:,}")
            if number > 3 * limits.MAX_FEATURES:
                raise limits.too_large(f"over {number - 1:,} lines")
            if "\0" in line:
                raise InputError(f"line {number} is not UTF-8 text. Save the table as UTF-8 CSV or as .xlsx.")
            if not line.isspace():
                yield number, line.rstrip("\n")
