"""What a reader is told: the user's options, and the IDs that settle a table's orientation."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from foldsift.readers.names import DESIGN_COLUMN, PATIENT, ROW_NUMBER, SAMPLE_ID
from foldsift.readers.options import Options


@dataclass(frozen=True)
class Request:
    """`sample_ids` are those in a sample sheet, and `feature_ids` those that a model needs, in folded case."""

    options: Options
    sample_ids: Collection[str] = ()
    feature_ids: Collection[str] = ()

    @cached_property
    def named(self) -> set[str]:
        options = self.options
        return {name.casefold() for name in (options.label, options.group, options.id, *options.exclude) if name}

    def is_annotation(self, name: str) -> bool:
        """Whether a column of this name describes the samples, and so must never be a feature."""
        return name.casefold() in self.named or bool(_NEVER_A_FEATURE.fullmatch(name))


_NEVER_A_FEATURE = re.compile(
    "|".join(f"(?:{kind.pattern})" for kind in (SAMPLE_ID, ROW_NUMBER, PATIENT, DESIGN_COLUMN)), re.I
)
