"""Checksums, and files that appear whole or not at all."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def checksum(path: str | Path, kind: str = "sha256") -> str:
    """For a folder, that of its files' names and checksums."""
    if (path := Path(path)).is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        listed = "".join(f"{checksum(file)}  {file.relative_to(path)}\n" for file in files)
        return hashlib.new(kind, listed.encode(errors="surrogateescape")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, kind).hexdigest()


@contextmanager
def creating(path: str | Path) -> Iterator[BinaryIO]:
    """The draft's name is fixed, so the next attempt replaces what a killed one left."""
    draft = Path(path).with_name(f".{Path(path).name}.foldsift-draft")
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: str | Path, content: str | bytes) -> None:
    with creating(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def on_disk(name: object) -> str:
    """A user's name for something, in a path. Snakemake takes <word> for one of its variables."""
    return str(name).replace("<", "%3C").replace(">", "%3E")
