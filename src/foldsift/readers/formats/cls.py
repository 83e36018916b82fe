"""CLS files: the classes of a table's samples, in order."""

from pathlib import Path

from foldsift.core.errors import InputError
from foldsift.readers.table import Table
from foldsift.readers.text.lines import read_lines


def add_labels(path: Path, table: Table) -> None:
    """GSEA and GenePattern number the classes differently, so a note says how they were read."""
    labels = table.annotations["class"] = _labels(path, len(table.samples))
    firsts = ", ".join(f"{name!r} begins with {table.samples[labels.index(name)]!r}" for name in dict.fromkeys(labels))
    table.notes.append(f"By the CLS file, the class {firsts}. If that is wrong, write the names on its third line.")


def _labels(path: Path, n_samples: int) -> list[str]:
    lines = [line for _, line in read_lines(path)]
    if len(lines) < 3 or not lines[0].split()[0].isdecimal() or not lines[1].lstrip().startswith("#"):
        raise InputError("a CLS file has three lines: the counts, '#' with the class names, and each sample's class.")
    declared, classes, codes = int(lines[0].split()[0]), lines[1].lstrip("# \t").split(), " ".join(lines[2:]).split()
    if not declared == len(codes) == n_samples:
        raise InputError(
            f"it declares {declared} samples and lists {len(codes)}, and the table has {n_samples}. "
            "Check that the two files belong together."
        )
    found = list(dict.fromkeys(codes))
    if set(found) <= set(classes):
        return codes
    if len(found) > len(classes):
        raise InputError(f"line 3 uses {len(found)} classes, but line 2 names {len(classes)}. Name them all.")
    # Numbers from 0 count along the names. Other codes take the names in order of appearance.
    numbers = [str(i) for i in range(len(classes))]
    meaning = dict(zip(numbers if set(found) <= set(numbers) else found, classes, strict=False))
    return [meaning[code] for code in codes]
