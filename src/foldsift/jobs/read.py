"""Read a dataset from the user's file."""

from typing import Any

from foldsift import records
from foldsift.errors import InputError
from foldsift.readers.downloads import resolve
from foldsift.readers.load import read_dataset
from foldsift.records import Store


def run(store: Store, dataset: str, source: dict[str, Any]) -> dict[str, Any]:
    try:
        data = read_dataset(**resolve(source))
    except InputError as error:
        raise InputError(f"Dataset {dataset!r}: {error}") from None
    with store.creating(records.DATASET.format(dataset=dataset)) as file:
        data.save(file)
    return data.describe()
