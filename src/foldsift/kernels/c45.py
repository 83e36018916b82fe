"""C4.5's search for a cut, one feature a lane."""

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.jit import inline, kernel
from foldsift.kernels.lanes import Lanes, lanes, maximum, splat, where
from foldsift.kernels.ranking import sort_tagged
from foldsift.kernels.special import log

EPS, LEAST_GAP = 1e-6, 1e-5
GAIN, N_CUTS, N_LEFT, CUT_FIELDS = 0, 1, 2, 3


@inline
def x_log_x(count: Lanes) -> Lanes:
    return count * log(maximum(count, 1.0))


@kernel
def best_cuts(
    blocks: NDArray, rows: NDArray, y: NDArray, least: float, sizes_term: NDArray, network: NDArray,
    values: NDArray, tags: NDArray, cuts: NDArray,
) -> None:  # fmt: skip
    """cuts[block]: each feature's best information gain, its number of cuts, and the rows left of the best.

    The gain of a cut after i rows is sizes_term[i] plus the sum of c log c over its four class
    counts, all divided by n log 2.
    """
    n, ordered, labels = len(rows), lanes(values), lanes(tags)
    n_positive = 0.0
    for row in rows:
        n_positive += y[row]
    for block in range(len(blocks)):
        x = lanes(blocks) + block * blocks.shape[1]
        for i in range(n):
            ordered[i], labels[i] = x[rows[i]], y[rows[i]]
        sort_tagged(ordered, labels, network)
        best, n_cuts, best_left, positives = splat(0.0), splat(0.0), splat(0.0), splat(0.0)
        for left in range(1, n):
            positives = where(labels[left - 1] == 1, positives + 1.0, positives)
            if left < least or n - left < least:
                continue
            is_cut, others = ordered[left - 1] + LEAST_GAP < ordered[left], n_positive - positives
            counts = x_log_x(positives) + x_log_x(left - positives) + x_log_x(others) + x_log_x(n - left - others)
            gain = (counts + sizes_term[left]) * (1 / (n * np.log(2.0)))
            wins = is_cut & (gain - best > EPS)
            best, best_left = where(wins, gain, best), where(wins, left, best_left)
            n_cuts = where(is_cut, n_cuts + 1.0, n_cuts)
        out = lanes(cuts) + block * CUT_FIELDS
        out[GAIN], out[N_CUTS], out[N_LEFT] = best, n_cuts, best_left
