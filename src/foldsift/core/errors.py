"""The error a user can act on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad data or settings. The message says where, what was found and what to change."""


def listing(names: Iterable[object], most: int = 6) -> str:
    """The first few names, quoted, for a message."""
    names = list(names)
    shown = ", ".join(repr(str(name)[:60]) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that looks most like `name`."""
    return get_close_matches(name, list(known), n=1, cutoff=0)[0]


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
