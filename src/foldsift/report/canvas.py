"""The look that all figures share, and how one is saved."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle

import matplotlib
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

# Okabe and Ito's colours. Markers and dashes repeat the difference for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS, DASHES, GREY = "osD^vP*X", ("-", "--", "-.", ":"), "#666666"
WIDTH, LONGEST_LABEL = 4.8, 22  # inches, which is about a phone's width; characters

# A browser draws the SVG's text with its own fonts. A PDF needs one of these for East Asian scripts.
WIDE_FONTS = ("Noto Sans CJK JP", "Arial Unicode MS", "WenQuanYi Zen Hei")


@dataclass
class Chart:
    name: str
    title: str
    caption: str
    figure: Figure
    numbers: pd.DataFrame

    def saved_as(self, kind: str) -> bytes:
        file, no_date = io.BytesIO(), {"Date" if kind == "svg" else "CreationDate": None}
        self.figure.savefig(file, format=kind, metadata=no_date)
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


def short(label: str) -> str:
    label = "".join(char for char in label if char.isprintable())
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"


def _inches(labels: Sequence[str]) -> float:
    return 0.083 * max(sum(1 + (ord(char) > 0x2E7F) for char in short(label)) for label in labels)


def _legend_columns(labels: Sequence[str]) -> int:
    return max(1, int(WIDTH / (_inches(labels) + 0.55)))


def new_axes(
    x_label: str,
    y_label: str,
    height: float = 2.4,
    rows: Sequence[str] = (),
    legend: Sequence[str] = (),
    right: float = 0.15,
) -> tuple[Figure, Axes]:
    """Margins follow from the labels' lengths: measuring them would draw every figure twice."""
    left, bottom = 0.42 + (0.9 * _inches(rows) if rows else 0.28), 0.55
    top = 0.12 + (0.21 * -(-len(legend) // _legend_columns(legend)) if legend else 0)
    total = bottom + height + top
    figure = Figure((WIDTH, total))
    axes = figure.add_axes((left / WIDTH, bottom / total, 1 - (left + right) / WIDTH, height / total))
    # Fixed places for the axis labels spare matplotlib its slowest step.
    axes.set_xlabel(x_label)
    axes.xaxis.set_label_coords(0.5, -0.32 / height)
    axes.set_ylabel(y_label)
    axes.yaxis.set_label_coords(-(left - 0.2) / (WIDTH - left - right), 0.5)
    axes.set_title("", y=1)
    if rows:
        axes.set_yticks(range(len(rows)), [short(row) for row in rows])
        axes.set_ylim(len(rows) - 0.5, -0.5)
    return figure, axes


def add_legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    columns = _legend_columns(labels)
    figure.legend(
        handles,
        [*map(short, labels)],
        loc="upper center",
        ncols=columns,
        columnspacing=1,
        handletextpad=0.4,
        borderaxespad=0,
    )


def styles() -> Iterator[tuple[str, str, str]]:
    """(colour, marker, dashes) without end."""
    return zip(cycle(COLOURS), cycle(MARKERS), cycle(DASHES))
