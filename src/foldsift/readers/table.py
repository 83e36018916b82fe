"""What every reader returns: numbers, their names, and whatever the file says about each sample."""

from dataclasses import dataclass, field

from numpy.typing import NDArray


@dataclass
class Table:
    """`X[sample, feature]`. `label` and `zero_is_missing` are the format's own defaults."""

    X: NDArray
    samples: list[str]
    features: list[str]
    annotations: dict[str, list[str]] = field(default_factory=dict)
    samples_in: str = "rows"
    label: str = "class"
    zero_is_missing: bool = False
    ids_in_file: list[str] = field(default_factory=list)  # the features before repeats were numbered
    left_out: list[str] = field(default_factory=list)  # columns that the reader already excluded
    notes: list[str] = field(default_factory=list)
