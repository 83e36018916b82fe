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

    @property
    def title(self) -> str:
        return self.name if self.level is None else f"{self.name} = {self.level}"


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
