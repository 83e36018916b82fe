"""One table as TSV, Markdown and LaTeX. Users' text stays text in each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import pandas as pd
from tabulate import tabulate

from foldsift.core.text import inert

_LATEX = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
}


def to_tsv(frame: pd.DataFrame) -> str:
    safe = frame.map(inert).rename(columns=inert)
    return safe.to_csv(sep="\t", index=False, float_format="%.10g", lineterminator="\n")


@dataclass(frozen=True)
class Cell:
    text: str
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True)
class Printed:
    """A table for reading. The first `n_labels` columns are text and the rest are figures."""

    caption: str
    header: list[str]
    rows: list[list[Cell]]
    n_labels: int

    @classmethod
    def of(cls, caption: str, header: list[str], rows: Iterable[Iterable[str]], n_labels: int = 1) -> Self:
        return cls(caption, header, [[*map(Cell, row)] for row in rows], n_labels)

    def markdown(self) -> str:
        def show(cell: Cell) -> str:
            marks = "*" * (2 * cell.bold + cell.italic)
            return marks + re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", cell.text) + marks

        rule = [":--" if i < self.n_labels else "--:" for i in range(len(self.header))]
        lines = [[show(Cell(name)) for name in self.header], rule, *([*map(show, row)] for row in self.rows)]
        return f"{self.caption}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def latex(self) -> str:
        def show(cell: Cell) -> str:
            text = cell.text.translate(str.maketrans(_LATEX))  # type: ignore[arg-type]
            text = rf"\textit{{{text}}}" if cell.italic else text
            return rf"\textbf{{{text}}}" if cell.bold else text

        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{show(Cell(self.caption))}}}",
            rf"\begin{{tabular}}{{{'l' * self.n_labels}{'r' * (len(self.header) - self.n_labels)}}}",
            r"\hline",
            " & ".join(show(Cell(name)) for name in self.header) + r" \\ \hline",
            *(" & ".join(map(show, row)) + r" \\" for row in self.rows),
            r"\hline",
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def plain(self) -> str:
        """For a terminal, without the emphasis."""
        rows = [[cell.text for cell in row] for row in self.rows]
        sides = ["left" if i < self.n_labels else "right" for i in range(len(self.header))]
        return tabulate(rows, self.header, "plain", disable_numparse=True, colalign=sides)
