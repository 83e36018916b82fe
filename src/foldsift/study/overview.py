"""Where the samples lie among each other, without their labels."""

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd

from foldsift.core.scaling import standardised
from foldsift.study.procedure import Record

MOST_FEATURES, FAR = 2000, 4.5  # the latter in robust SDs


def overview(X: NDArray) -> Record:
    """The first two principal components, and whether each sample is unusually far from the centre."""
    Z = standardised(X[:, :: max(X.shape[1] // MOST_FEATURES, 1)])[0]
    axes, lengths, _ = randomized_svd(Z, 2, random_state=0)
    components = np.pad(axes * lengths, ((0, 0), (0, 2 - len(lengths)))).round(4)
    distance = np.log(np.square(Z).mean(axis=1) + 1e-12)
    excess = distance - np.median(distance)
    is_unusual = (excess > FAR * 1.48 * np.median(np.abs(excess))) & (excess > np.log(2))
    return {"pc1": components[:, 0].tolist(), "pc2": components[:, 1].tolist(), "unusual": is_unusual.tolist()}
