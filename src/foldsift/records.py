"""The files of an output folder: where each is, and how it is written and read."""

import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from foldsift.errors import InputError

FORMAT = 1


def on_disk(name: object) -> str:
    """Snakemake takes <word> in a path for one of its variables."""
    return str(name).replace("<", "%3C").replace(">", "%3E")


class Pattern(str):
    """A path with users' names in it."""

    def format(self, *_: object, **names: object) -> str:
        return super().format(**{key: on_disk(name) for key, name in names.items()})


DOWNLOAD = Pattern("{dataset}/download.json")
DATASET = Pattern("{dataset}/dataset.npz")
DESCRIPTION = Pattern("{dataset}/dataset.json")
SPLIT = Pattern("{dataset}/splits/{fold}.json")
CHAINS = Pattern("{dataset}/chains/{fold}/{settings}.json")
SELECTION = Pattern("{dataset}/selections/{fold}/{selector}.json")
EVALUATION = Pattern("{dataset}/evaluations/{fold}/{selector}/{learner}.json")
DIFFICULTY = Pattern("{dataset}/difficulty/{fold}/{learner}.json")
PERMUTATION = Pattern("{dataset}/permutations/{number}.json")
HEADLINE = Pattern("{dataset}/headline.json")
SIGNATURE = Pattern("{dataset}/signature.json")
SIGNATURE_TABLE = Pattern("{dataset}/signature.tsv")
MODEL = Pattern("{dataset}/model.json")
CHECKED = ".state/check.json"
TABLES = ".state/tables.json"
REPORT = ".state/report.json"
PAGE = "report.html"
BATCH = ".state/batches/{batch}.json"
PROVENANCE = "provenance.json"
STAGING = ".state/staging"


def log_of(record: str) -> str:
    return "logs/" + record.removeprefix(".state/").removesuffix(".json") + ".log"


def read_record(path: Path) -> dict[str, Any]:
    record = json.loads(path.read_bytes())
    if record["format"] > FORMAT:
        raise InputError(f"{path} was written by a newer foldsift. Upgrade to read it.")
    return record


class Store:
    """An output folder. A file appears whole or not at all.

    A record is JSON that starts with its format version and a key: the hash of everything that
    went into it. The key alone decides whether the record is up to date.
    """

    def __init__(self, root: str | Path) -> None:
        self.root = Path(root)

    @contextmanager
    def creating(self, name: str) -> Iterator[BinaryIO]:
        draft, target = self.root / STAGING / uuid.uuid4().hex, self.root / name
        for folder in (draft.parent, target.parent):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def write_text(self, name: str, text: str) -> None:
        with self.creating(name) as file:
            file.write(text.encode())

    def write(self, name: str, key: str, content: dict[str, Any]) -> None:
        record = {"format": FORMAT, "key": key, **content}
        self.write_text(name, json.dumps(record, ensure_ascii=False, allow_nan=False) + "\n")

    def read(self, name: str) -> dict[str, Any]:
        return read_record(self.root / name)

    def key_of(self, name: str) -> str | None:
        """None if the record is missing or cut short."""
        try:
            content = (self.root / name).read_bytes()
        except OSError:
            return None
        found = re.match(rb'\{"format": \d+, "key": "(\w+)"', content)
        return found[1].decode() if found and content.endswith(b"}\n") else None
