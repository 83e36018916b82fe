"""The look that all figures share, and how one is saved."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import InitVar, dataclass
from itertools import chain, cycle
from unicodedata import east_asian_width

import matplotlib
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from foldsift.report.formats import to_tsv

# Okabe and Ito's colours. Markers and dashes repeat the difference for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS, DASHES, GREY = "osD^vP*X", ("-", "--", "-.", ":"), "#666666"
WIDTH, TITLE_HEIGHT = 4.8, 0.24  # inches; about a phone's width
LONGEST_LABEL, LONGEST_LINE = 22, 44  # characters

# A browser draws the SVG's text with its own fonts. A PDF needs one of these for East Asian scripts.
WIDE_FONTS = ("Noto Sans CJK JP", "Arial Unicode MS", "WenQuanYi Zen Hei")


@dataclass
class Chart:
    """It keeps `files`, by their kind, in place of the figure, so it is small and can come from another process."""

    name: str
    caption: str
    figure: InitVar[Figure]
    numbers: pd.DataFrame

    def __post_init__(self, figure: Figure) -> None:
        self.files = {"svg": _saved(figure, "svg"), "pdf": _saved(figure, "pdf"), "tsv": to_tsv(self.numbers).encode()}


def _saved(figure: Figure, kind: str) -> bytes:
    file, no_date = io.BytesIO(), {"Date" if kind == "svg" else "CreationDate": None}
    figure.savefig(file, format=kind, metadata=no_date)
    return file.getvalue()


@contextmanager
def house_style() -> Iterator[None]:
    installed = {font.name for font in fontManager.ttflist}
    settings = {
        "font.family": ["sans-serif", *(font for font in WIDE_FONTS if font in installed)],
        "font.sans-serif": ["DejaVu Sans"],
        "font.size": 9.5,
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "foldsift",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(settings)  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def _width(text: str) -> int:
    """In narrow characters."""
    return sum(1 + (east_asian_width(char) in "WF") for char in text)


def short(label: str, longest: int = LONGEST_LABEL) -> str:
    """The middle goes, since long names often differ only at their ends."""
    label = "".join(char for char in label if char.isprintable())
    options = (f"{label[:kept]}…{label[len(label) - kept :]}" for kept in range(longest // 2, -1, -1))
    return next(text for text in chain([label], options) if _width(text) <= longest)


def _inches(labels: Sequence[str], longest: int = LONGEST_LABEL) -> float:
    widths = (
        text_to_path.get_text_width_height_descent(short(label, longest), FontProperties(), False)[0]
        for label in labels
    )
    return max(widths) / 72


def _legend_columns(labels: Sequence[str]) -> int:
    return max(1, int(WIDTH / (_inches(labels, LONGEST_LINE) + 0.55)))


def new_axes(
    title: str, x_label: str, y_label: str, height: float = 2.4, rows: Sequence[str] = (), legend: Sequence[str] = ()
) -> tuple[Figure, Axes]:
    """Margins follow from the labels' lengths: a layout engine would draw every figure twice."""
    left, right, bottom = 0.2 + 0.25 * bool(y_label) + (_inches(rows) if rows else 0.28), 0.15, 0.55
    top = TITLE_HEIGHT + 0.12 + (0.21 * -(-len(legend) // _legend_columns(legend)) if legend else 0)
    total = bottom + height + top
    figure = Figure((WIDTH, total))
    figure.text(0.5, 1 - 0.06 / total, short(title, LONGEST_LINE), ha="center", va="top", weight="bold")
    axes = figure.add_axes((left / WIDTH, bottom / total, 1 - (left + right) / WIDTH, height / total))
    # Fixed places for the axis labels spare matplotlib its slowest step.
    axes.set_xlabel(x_label)
    axes.xaxis.set_label_coords(0.5, -0.32 / height)
    axes.set_ylabel(y_label)
    axes.yaxis.set_label_coords(-(left - 0.2) / (WIDTH - left - right), 0.5)
    axes.set_title("", y=1)
    axes.locator_params(nbins=5)
    if rows:
        axes.set_yticks(range(len(rows)), [short(row) for row in rows])
        axes.set_ylim(len(rows) - 0.5, -0.5)
    return figure, axes


def add_legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    figure.legend(
        handles,
        [short(label, LONGEST_LINE) for label in labels],
        loc="upper center",
        bbox_to_anchor=(0.5, 1 - TITLE_HEIGHT / figure.get_figheight()),
        ncols=_legend_columns(labels),
        columnspacing=1,
        handletextpad=0.4,
        borderaxespad=0,
    )


def styles() -> Iterator[tuple[str, str, str]]:
    """(colour, marker, dashes) without end."""
    return zip(cycle(COLOURS), cycle(MARKERS), cycle(DASHES))
