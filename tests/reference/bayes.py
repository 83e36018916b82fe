import math

import numpy as np


def normal_cdf(z):
    return math.erfc(-z / math.sqrt(2)) / 2


def bayes_log_odds(X, y, queries):
    log_odds = np.full(len(queries), math.log((sum(y == 1) + 1) / (sum(y == 0) + 1)))
    for x, asked in zip(X.T, queries.T, strict=True):
        step = np.ptp(x) / (len(set(x)) - 1) if np.ptp(x) else 0.01
        for label, sign in ((1, 1), (0, -1)):
            snapped = np.rint(x[y == label] / step) * step
            sd = max(step / 6, snapped.std())
            for i, gap in enumerate(np.rint(asked / step) * step - snapped.mean()):
                mass = normal_cdf((gap + step / 2) / sd) - normal_cdf((gap - step / 2) / sd)
                log_odds[i] += sign * math.log(max(mass / step, 1e-75))
    return log_odds
