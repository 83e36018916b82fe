"""Where a report's figures go. This is known before any is drawn."""

from collections.abc import Iterable

OF_A_STUDY = ("overall",)
OF_A_DATASET = (
    "sizes",
    "values",
    "spectrum",
    "roc",
    "calibration",
    "samples",
    "batches",
    "methods",
    "optimism",
    "permutations",
)


def figure_files(folders: Iterable[str]) -> list[str]:
    """All that a report on these datasets may write."""
    stems = [*OF_A_STUDY, *(f"{folder}/{name}" for folder in folders for name in OF_A_DATASET)]
    return [f"figures/{stem}.{kind}" for stem in stems for kind in ("svg", "pdf", "tsv")]
