"""From a table's annotations to two classes and their groups."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.readers import names, vocabulary
from foldsift.readers.options import Options, Sheet
from foldsift.readers.table import Table

MOST_CLASSES = 12
NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")


def annotation(table: Table, name: str) -> list[str] | None:
    return column(table.annotations, name)


def column(annotations: Sheet, name: str) -> list[str] | None:
    """Its values with one spelling each, and '' where blank."""
    titles = list(annotations)
    if (index := names.find(name, titles)) is None:
        return None
    cells = annotations[titles[index]]
    # "none" and "-" are as likely to be a class, as in treatment or receptor status.
    values = ["" if names.is_blank(cell) and cell.lower() not in ("none", "-") else cell for cell in cells]
    values = ["" if vocabulary.UNKNOWN.fullmatch(cell) else cell for cell in values]
    merged = names.one_spelling(values)
    return merged if len(set(merged) - {""}) > 1 else values


def label_candidates(table: Table) -> dict[str, dict[str, int]]:
    """The annotations with a few values that repeat, and how often each occurs."""
    counts = {title: Counter(filter(None, annotation(table, title) or ())) for title in table.annotations}
    return {
        title: dict(found.most_common())
        for title, found in counts.items()
        if 2 <= len(found) <= min(MOST_CLASSES, found.total() / 2)
    }


def no_such_label(table: Table, label: str) -> InputError:
    candidates = label_candidates(table)
    options = f"Choose one of {listing(candidates, 12)} with --label (in a config, label)"
    advice = f"{options}, or give" if candidates else "Name the class column with --label, or give"
    return InputError(
        f"there is no {label!r} column or row to take the classes from. {advice} a sample sheet with --samples."
    )


def two_classes(labels: list[str], samples: list[str], label: str, options: Options) -> tuple[NDArray, tuple[str, str]]:
    """Each sample's class as 0 or 1, or -1 if `classes` leaves it out, and the names (negative, positive)."""
    found = list(Counter(filter(None, labels)))

    if len(found) > MOST_CLASSES and not options.classes and all(NUMBER.fullmatch(name) for name in found):
        raise InputError(
            f"{label!r} holds {len(found)} different numbers. Times and continuous outcomes are not supported. "
            "Make a column of two classes from it, and name that with --label."
        )

    def spelt(name: str, setting: str) -> str:
        matches = [known for known in found if names.essence(known) == names.essence(str(name))]
        if not matches:
            raise InputError(f"`{setting}` names {name!r}, but the classes in {label!r} are {listing(found)}.")
        return name if name in found else matches[0]

    if options.classes:
        found = list(dict.fromkeys(spelt(name, "classes") for name in options.classes))
    elif unlabelled := [sample for sample, value in zip(samples, labels, strict=True) if not value]:
        raise InputError(
            f"{label!r} is blank for {listing(unlabelled)}. Fill it in, or name the two classes with "
            "--classes (in a config, classes) to leave the other samples out."
        )
    if len(found) < 2:
        raise InputError(f"two classes are needed, but {label!r} holds only {listing(found)}. Check --label.")
    if len(found) > 2 and not options.positive:
        raise InputError(
            f"{label!r} holds {len(found)} classes: {listing(found, 12)}. Keep two with --classes, or set one "
            "against the rest with --positive (in a config, classes or positive)."
        )
    positive = spelt(options.positive, "positive") if options.positive else _default_positive(found, labels)
    others = [name for name in found if name != positive]
    y = np.array([1 if value == positive else 0 if value in others else -1 for value in labels])
    return y, (others[0] if len(others) == 1 else f"not {positive}", positive)


def _default_positive(classes: list[str], labels: list[str]) -> str:
    """The disease, where the names tell. Otherwise the smaller class, and among equals the one that sorts last."""

    texts = {name: plain if len(plain := names.essence(name)) < 3 else " ".join(names.words(name)) for name in classes}

    def merit(name: str) -> tuple[bool, bool, bool, int, str]:
        text = texts[name]
        is_negation = any(re.fullmatch(rf"no[nt]? ?{re.escape(other)}", text) for other in texts.values())
        is_control, is_disease = vocabulary.CONTROL.fullmatch(text), vocabulary.DISEASE.fullmatch(text)
        return not is_control, not is_negation, bool(is_disease), -labels.count(name), name

    return max(classes, key=merit)
