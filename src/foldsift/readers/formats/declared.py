"""Comma-separated rows whose columns are declared beforehand, as in ARFF and C4.5."""

from dataclasses import dataclass, replace

from foldsift.core.errors import InputError, listing
from foldsift.readers import names
from foldsift.readers.layout import samples_in_rows
from foldsift.readers.options import Request
from foldsift.readers.table import Table
from foldsift.readers.text.grid import read_grid
from foldsift.readers.text.lines import Line


@dataclass
class Attribute:
    name: str
    values: list[str] | None = None


def read_declared(attributes: list[Attribute], rows: list[Line], request: Request) -> Table:
    """The label is the attribute named class, or else the last that has a list of values."""
    header = [attribute.name for attribute in attributes]
    nominal = [attribute.name for attribute in attributes if attribute.values]
    label = request.options.label or ("class" if names.find("class", header) is not None else (nominal or header)[-1])
    request = replace(request, options=replace(request.options, label=label, decimal="."))
    grid = read_grid(header, rows, ",", request.options)
    for column, attribute in enumerate(attributes):
        for row, cell in enumerate(grid.column(column) if attribute.values else ()):
            if cell != "?" and cell not in (attribute.values or ()):
                raise InputError(
                    f"{attribute.name!r} is {cell!r} on line {grid.lines[row][0]}, but is declared to be one of "
                    f"{listing(attribute.values or ())}. Correct the line or the declaration."
                )
    table = samples_in_rows(grid, request, {j for j, attribute in enumerate(attributes) if attribute.values})
    return replace(table, label=label, coded=[each.name for each in attributes if len(each.values or ()) > 2])
