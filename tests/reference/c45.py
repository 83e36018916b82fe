import numpy as np
from scipy.stats import entropy


def best_cut(x, y, least):
    """The best information gain, the number of cuts, and the rows left of the best."""

    def bits(labels):
        return entropy(np.bincount(labels), base=2) * len(labels) / len(y)

    order = np.argsort(x)
    x, y = x[order], y[order]
    cuts = [i for i in range(1, len(x)) if x[i - 1] + 1e-5 < x[i] and min(i, len(x) - i) >= least]
    best, best_cut = 0, 0
    for cut in cuts:
        gain = bits(y) - bits(y[:cut]) - bits(y[cut:])
        if gain - best > 1e-6:
            best, best_cut = gain, cut
    return best, len(cuts), best_cut
