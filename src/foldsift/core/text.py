"""Users' text stays text."""

import re


def inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if (
        isinstance(cell, str)
        and re.match(r"\s*[=+\-@]", cell)
        and not re.fullmatch(r"[-+][\d.]+(e[-+]?\d+)?", cell, re.I)
    ):
        return "'" + cell
    return cell
