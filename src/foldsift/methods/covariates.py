"""Clinical variables as numbers. Their levels and the values that fill blanks come from training samples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError


@dataclass(frozen=True)
class Term:
    """A numeric covariate, or whether a categorical one has this `level`."""

    name: str
    level: str | None
    fill: float


def as_number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".")) if cell else np.nan
    except ValueError:
        return None


@dataclass(frozen=True)
class Covariates:
    terms: list[Term]

    @classmethod
    def learn(cls, columns: dict[str, list[str]], rows: NDArray) -> Self:
        """A blank becomes the median, or each level's share. The commonest level is the one without a term."""
        terms = []
        for name, column in columns.items():
            cells = [column[row] for row in rows if column[row]]
            if None not in map(as_number, column):
                terms.append(Term(name, None, float(np.median(np.array([*map(as_number, cells)] or [0], float)))))
            else:
                levels = sorted(set(cells), key=lambda level: (-cells.count(level), level))
                terms += [Term(name, level, cells.count(level) / len(cells)) for level in levels[1:]]
        return cls(terms)

    def __call__(self, columns: dict[str, list[str]], rows: NDArray) -> NDArray:
        values = np.empty((len(rows), len(self.terms)))
        for j, term in enumerate(self.terms):
            for i, cell in enumerate(columns[term.name][row] for row in rows):
                value = as_number(cell) if term.level is None else cell.casefold() == term.level.casefold()
                if value is None:
                    raise InputError(f"the covariate {term.name!r} is {cell!r}, but it was a number in training.")
                values[i, j] = value if cell else term.fill
        return values


def as_seen(column: list[str]) -> dict[str, list]:
    """What a model keeps of a training covariate: its range, or its levels."""
    numbers = [as_number(cell) for cell in column if cell]
    if None in numbers:
        return {"levels": sorted({cell.casefold() for cell in column if cell})}
    return {"range": np.quantile(np.array(numbers, float), [0, 1]).tolist()}


def is_unfamiliar(cell: str, seen: dict[str, list]) -> bool:
    """A new level, or a number further outside the training range than that is wide."""
    if not cell or "levels" in seen:
        return bool(cell) and cell.casefold() not in seen["levels"]
    (low, high), value = seen["range"], as_number(cell)
    return value is not None and not 2 * low - high <= value <= 2 * high - low
