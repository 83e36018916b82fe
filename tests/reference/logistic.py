import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


def logistic_log_odds(X, y, queries):
    keep = np.ptp(X, axis=0) > 0
    mean, sd = X[:, keep].mean(axis=0), X[:, keep].std(axis=0, ddof=1)

    def design(rows):
        return np.column_stack([np.ones(len(rows)), (rows[:, keep] - mean) / sd])

    signed, ridge = design(X) * (2 * y - 1)[:, None], np.r_[0, np.full(keep.sum(), 1e-8)]
    fit = minimize(
        lambda b: np.logaddexp(0, -signed @ b).sum() + ridge @ b**2,
        np.zeros(len(ridge)),
        jac=lambda b: 2 * ridge * b - expit(-signed @ b) @ signed,
        hess=lambda b: (signed.T * expit(signed @ b) * expit(-signed @ b)) @ signed + np.diag(2 * ridge),
        method="trust-exact",
        options={"gtol": 1e-13, "maxiter": 2000},
    )
    return design(queries) @ fit.x
