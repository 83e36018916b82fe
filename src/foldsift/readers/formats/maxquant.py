"""MaxQuant's proteinGroups.txt: a delimited table whose quantity need not be named, and whose zeros are missing."""

from dataclasses import replace
from pathlib import Path

from foldsift.readers.formats import delimited
from foldsift.readers.options import Request
from foldsift.readers.table import Table
from foldsift.readers.text.lines import Lines

QUANTITIES = ("LFQ intensity", "Reporter intensity corrected", "Intensity")  # the first that is there


def read(path: Path, request: Request, lines: Lines) -> Table:
    top = " ".join(line for _, line in lines[:3]).lower()
    quantity = request.options.quantity or next((name for name in QUANTITIES if f"{name.lower()} " in top), None)
    options = replace(request.options, quantity=quantity, samples_in="columns")
    table = delimited.read(path, replace(request, options=options), lines)
    return replace(
        table, zero_is_missing=True, notes=[f"Read the {quantity!r} columns."] * bool(quantity) + table.notes
    )
