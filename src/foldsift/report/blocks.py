"""What the page is made of."""

from dataclasses import dataclass

from foldsift.report.canvas import Chart
from foldsift.report.formats import Printed


@dataclass
class Items:
    texts: list[str]
    numbered: bool = False


@dataclass
class Section:
    """A text is a paragraph, and a list of charts stands side by side. Empty blocks are left out."""

    key: str
    title: str
    blocks: list[str | Items | Printed | list[Chart] | None]
