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
    end, lines, start, number = "\n" if re.search(r"\n.", text) else "\r", Lines(), 0, 0
    while start < len(text):  # `find` is several times faster than `split`
        stop = text.find(end, start)
        line, number = text[start : stop if stop >= 0 else None], number + 1
        start += len(line) + 1
        if number > limits.MAX_LINES or len(line) > limits.MAX_LINE:
            raise limits.too_much_text()
        if line and not line.isspace():
            lines.append((number, line.rstrip("\r\n")))
    lines.ends_mid_line = not text.endswith(("\n", "\r"))
    return lines


def _content(path: Path) -> bytes:
    if path.suffix.lower() not in COMPRESSIONS:
        if path.stat().st_size > limits.MAX_BYTES:
            raise limits.too_much_text()
        return path.read_bytes()
    blocks, n_lines = [], 0
    with import_module(COMPRESSIONS[path.suffix.lower()]).open(path, "rb") as file:
        while block := file.read(limits.MAX_LINE):  # counted as it unpacks, so that a file without end is refused early
            blocks.append(block)
            n_lines += (ends := block.count(b"\n") or block.count(b"\r"))
            is_one_line = not ends and len(block) == limits.MAX_LINE
            if is_one_line or n_lines > limits.MAX_LINES or len(blocks) * limits.MAX_LINE > limits.MAX_BYTES:
                raise limits.too_much_text()
    return b"".join(blocks)
