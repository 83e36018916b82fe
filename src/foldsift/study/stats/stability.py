"""How far the selections of different folds agree."""

from collections import Counter
from itertools import combinations

import numpy as np

from foldsift.core.citations import Citation

CITATION = Citation(
    "Nogueira et al. 2018",
    "Nogueira S, Sechidis K, Brown G. On the stability of feature selection algorithms. "
    "Journal of Machine Learning Research, 2018.",
)


def nogueira_index(selections: list[set[int]], n_features: int) -> float:
    """1 for equal selections and 0 for random ones (Nogueira, Sechidis and Brown 2018). NaN for all or nothing."""
    m = len(selections)
    shares = np.array(sorted(Counter(feature for chosen in selections for feature in chosen).values())) / m
    by_chance = shares.sum() * (1 - shares.sum() / n_features)
    return float(1 - m / (m - 1) * (shares * (1 - shares)).sum() / by_chance) if by_chance > 0 else np.nan


def mean_jaccard(selections: list[set[int]]) -> float:
    """Two empty selections share nothing."""
    sizes = [(len(a & b), len(a) + len(b)) for a, b in combinations(selections, 2)]
    return float(np.mean([shared / max(total - shared, 1) for shared, total in sizes]))
