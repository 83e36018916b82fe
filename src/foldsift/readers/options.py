"""What a reader is told."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from foldsift.core.errors import InputError, nearest

Sheet = dict[str, list[str]]  # columns of text, by their titles


@dataclass(frozen=True)
class Options:
    """What a user can say about a data file. These are a dataset's keys in the config."""

    label: str | None = None
    positive: str | None = None
    classes: Sequence[str] = ()
    samples: Any = None  # a path or a DataFrame
    group: str | None = None
    id: str | None = None
    exclude: Sequence[str] = ()
    include: Sequence[str] = ()
    quantity: str | None = None
    long: Sequence[str] = ()
    missing: Sequence[str] = ()
    names: str | Path | None = None
    samples_in: str | None = None
    worksheet: str | None = None
    decimal: str | None = None
    log: bool = False
    zero_is_missing: bool | None = None
    prepare: str = "auto"
    batch: str | None = None
    covariates: Sequence[str] = ()

    @classmethod
    def given(cls, options: dict[str, Any]) -> Self:
        """From a call, in which a list of one may be a plain name, and a name may be a number."""
        defaults = {option.name: option.default for option in fields(cls)}
        if unknown := [key for key in options if key not in defaults]:
            raise InputError(f"There is no option {unknown[0]!r}. Did you mean {nearest(unknown[0], defaults)!r}?")
        if hasattr(options.get("label"), "iloc"):
            raise InputError(
                "`label` is the name of a column. Add the classes to the table, or pass them in `samples`."
            )
        known = {key: value for key, value in options.items() if value is not None}
        lists = {
            key: [value] if isinstance(value, str) else [*map(str, value)]
            for key, value in known.items()
            if defaults[key] == ()
        }
        texts: dict[str, str] = {key: str(known[key]) for key in ("label", "positive", "group", "id") if key in known}
        settings: dict[str, Any] = {**known, **lists, **texts}
        return cls(**settings)


@dataclass(frozen=True)
class Request:
    """The options, the sample sheet, and in folded case the features that a model needs."""

    options: Options
    sheet: Sheet = field(default_factory=dict)
    feature_ids: Collection[str] = ()

    @property
    def label(self) -> str:
        return self.options.label or "class"

    @cached_property
    def roles(self) -> set[str]:
        """The columns that the user has given a part other than feature, in folded case."""
        options = self.options
        named = (self.label, options.group, options.id, options.batch, *options.covariates)
        return {name.casefold() for name in named if name}
