"""Names as people type them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# In lower case. Such a cell is a missing value.
BLANKS = ("", "na", "n/a", "nan", "#n/a", "null", "none", "?", "-", ".", "<na>", "#div/0!", "#value!", "#num!")

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec)"
DATE = re.compile(rf"\d\d?[-. ] ?{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d\d(\d\d)?", re.I)


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


def find(name: str | None, among: Sequence[str]) -> int | None:
    """Where `name` is, in any letter case if it is not there as written."""
    if name is None:
        return None
    if name in among:
        return among.index(name)
    folded = [*map(str.casefold, among)]
    return folded.index(name.casefold()) if name.casefold() in folded else None


def essence(value: str) -> str:
    """What is left when letter case, Unicode form, a closing full stop and the .0 of 1.0 are set aside."""
    plain = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", plain).removesuffix(".")


def words(name: str) -> list[str]:
    """In lower case, split at punctuation and inside camelCase."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def shape(name: str) -> str:
    """What S01 and S17 have in common."""
    return re.sub(r"\d+", "0", name.strip().casefold())


def canonical(values: NDArray) -> bytes:
    """Bytes that are equal for equal numbers: one NaN and one zero."""
    return np.where(np.isnan(values), np.nan, values + 0.0).tobytes()


def one_spelling(values: Sequence[str]) -> list[str]:
    """Values of one essence get their commonest spelling."""
    usual = {essence(value): value for value, _ in reversed(Counter(values).most_common())}
    return [usual[essence(value)] for value in values]


def told_apart(ids: list[str]) -> list[str]:
    """The second TP53 becomes TP53#2, and so on. A blank ID becomes its position, as in #7."""
    taken, seen, result = set(ids), Counter[str](), []
    if len(taken) == len(ids) and "" not in taken:
        return ids
    for position, name in enumerate(ids, 1):
        seen[name] += 1
        if seen[name] > 1 or not name:
            name += f"#{seen[name] if name else position}"
            while name in taken:
                name += "#"
            taken.add(name)
        result.append(name)
    return result


def numbered(count: int) -> list[str]:
    """IDs for a file that has none."""
    return [f"#{i}" for i in range(1, count + 1)]
