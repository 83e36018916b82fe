import numpy as np


def _adjusted(values, nuisance):
    design = np.column_stack([np.ones(len(values)), *nuisance])
    return values - design @ np.linalg.lstsq(design, values, rcond=None)[0]


def panel_by_trying_each_feature(X, y, size, nuisance=()):
    """The order, and the last panel's weights. `nuisance` are columns whose linear effect is taken out first."""
    X, y = _adjusted(X, nuisance), _adjusted(y, nuisance)
    usable = np.flatnonzero(X.std(axis=0) > 1e-9)
    sd = X[:, usable].std(axis=0)
    Z, y, trust = X[:, usable] / sd, y / y.std(), 2 * sd / (sd + np.median(sd))

    prior = trust**2 * np.abs(Z.T @ y)
    kernel = Z @ np.diag(prior / prior.sum()) @ Z.T
    smoothed = kernel @ np.linalg.inv(kernel + np.eye(len(y))) @ y
    target = Z.T @ (y + 2 * smoothed / smoothed.std()) / len(y)
    covariance = 0.6 * np.corrcoef(Z.T) + np.diag(0.4 / trust**2)

    def weights(subset):
        return np.linalg.inv(covariance[np.ix_(subset, subset)]) @ target[subset]

    order = []
    for _ in range(min(size, len(usable))):
        trials = [[*order, j] for j in range(len(usable)) if j not in order]
        order = max(trials, key=lambda subset: round(target[subset] @ weights(subset), 11))
    return usable[order].tolist(), weights(order)
