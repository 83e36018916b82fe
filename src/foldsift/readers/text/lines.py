"""A text file as numbered lines."""

import re
from importlib import import_module
from pathlib import Path

from bs4 import UnicodeDammit

from foldsift.core.errors import InputError
from foldsift.readers import limits
from foldsift.readers.kinds import COMPRESSIONS

Line = tuple[int, str]


class Lines(list[Line]):
    """Those that are not empty, without their ends."""

    ends_mid_line = False


def read_lines(path: Path) -> Lines:
    text = UnicodeDammit(_content(path), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError("it is not text, and its name tells no other format. Save the table as CSV or as .xlsx.")
    # A carriage return ends lines only where nothing else does. Elsewhere it may be inside a cell.
    parts = text.split("\n" if re.search(r"\n.", text) else "\r")
    lines = Lines((number, line.rstrip("\r\n")) for number, line in enumerate(parts, 1) if line and not line.isspace())
    lines.ends_mid_line = not text.endswith(("\n", "\r"))
    return lines


def _content(path: Path) -> bytes:
    """Counted as it unpacks, so that a file without end is refused early."""
    blocks, n_lines = [], 0
    with import_module(COMPRESSIONS.get(path.suffix.lower(), "io")).open(path, "rb") as file:
        while block := file.read(limits.MAX_LINE):
            blocks.append(block)
            n_lines += (ends := block.count(b"\n") or block.count(b"\r"))
            limits.check_text(
                len(blocks) * limits.MAX_LINE, n_lines, is_one_line=not ends and len(block) == limits.MAX_LINE
            )
    return b"".join(blocks)
