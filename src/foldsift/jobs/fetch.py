"""Download a dataset into the user's cache."""

import hashlib
from typing import Any

from foldsift.errors import InputError
from foldsift.readers.downloads import resolve
from foldsift.records import Store


def run(store: Store, dataset: str, source: dict[str, Any]) -> dict[str, Any]:
    try:
        path = resolve(source)["path"]
    except InputError as error:
        raise InputError(f"Dataset {dataset!r}: {error}") from None
    with path.open("rb") as file:
        return {"sha256": hashlib.file_digest(file, "sha256").hexdigest()}
