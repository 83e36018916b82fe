import numpy as np
from scipy.special import expit


def lasso_weights(Z, y, penalty):
    """Accelerated proximal gradient on the mean log loss, with a free intercept."""
    design = np.column_stack([np.ones(len(Z)), Z])
    rate, shrink = 4 * len(Z) / np.linalg.norm(design, 2) ** 2, np.r_[0, np.full(Z.shape[1], penalty)]
    beta = ahead = np.zeros(design.shape[1])
    for step in range(20_000):
        moved = ahead + rate * (y - expit(design @ ahead)) @ design / len(Z)
        beta, last = np.sign(moved) * np.maximum(np.abs(moved) - rate * shrink, 0), beta
        ahead = beta + step / (step + 3) * (beta - last)
    return beta
