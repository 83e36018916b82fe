import numpy as np
from scipy.optimize import minimize


def svm_weights(Z, y, C):
    """The dual problem, handed to a general solver."""
    signs = 2.0 * y - 1
    Q = np.outer(signs, signs) * (Z @ Z.T)
    fit = minimize(
        lambda alpha: alpha @ Q @ alpha / 2 - alpha.sum(),
        np.zeros(len(y)),
        jac=lambda alpha: Q @ alpha - 1,
        bounds=[(0, C)] * len(y),
        constraints={"type": "eq", "fun": lambda alpha: alpha @ signs, "jac": lambda _: signs},
        method="SLSQP",
        options={"ftol": 1e-14, "maxiter": 2000},
    )
    return fit.x * signs @ Z


def best_intercepts(Z, y, weights):
    """The ends of the range with the least hinge loss. Each puts some sample on its margin."""
    signs = 2.0 * y - 1
    options = signs - Z @ weights
    losses = np.maximum(1 - signs * (Z @ weights + options[:, None]), 0).sum(axis=1)
    best = options[losses < losses.min() + 1e-9]
    return best.min(), best.max()
