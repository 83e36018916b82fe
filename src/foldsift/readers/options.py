"""What a user can say about a data file. These are a dataset's keys in the config."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    label: str | None = None
    positive: str | None = None
    classes: Sequence[str] = ()
    samples: str | Path | None = None
    group: str | None = None
    id: str | None = None
    exclude: Sequence[str] = ()
    samples_in: str | None = None
    worksheet: str | None = None
    decimal: str | None = None
    log: bool = False
    zero_is_missing: bool | None = None
