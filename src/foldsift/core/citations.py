"""The papers that more than one method or statistic cites."""

from typing import NamedTuple


class Citation(NamedTuple):
    short: str
    full: str


WALD = Citation(
    "Wald et al. 2014",
    "Wald R, Khoshgoftaar TM, Napolitano A. Optimizing wrapper-based feature selection for use on bioinformatics "
    "data. Proceedings of FLAIRS, 2014.",
)
JONG = Citation(
    "Jong et al. 2004",
    "Jong K, Marchiori E, Sebag M, van der Vaart A. Feature selection in proteomic pattern data with support vector "
    "machines. Proceedings of CIBCB, 2004.",
)
