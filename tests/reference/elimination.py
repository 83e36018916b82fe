import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def central_intercept(decisions, y):
    """A whole range of intercepts can be optimal, and rounding decides which of them libsvm returns."""
    signs = 2 * y - 1
    corners = signs - decisions
    losses = np.array([np.maximum(1 - signs * (decisions + corner), 0).sum() for corner in corners])
    optimal = corners[losses < losses.min() + 1e-6]
    return (optimal.min() + optimal.max()) / 2


def chain_by_refitting(X, y, train, held_out, share):
    """(hold-out errors, hinge loss, size, columns) for each subset of the chain."""
    Z, left, chain = StandardScaler().fit(X[train]).transform(X), np.arange(X.shape[1]), []
    while len(left):
        svm = SVC(kernel="linear", tol=1e-9).fit(Z[train][:, left], y[train])
        decisions = Z[:, left] @ svm.coef_[0]
        margins = (decisions[held_out] + central_intercept(decisions[train], y[train])) * (2 * y[held_out] - 1)
        chain.append(((margins <= 0).sum(), np.maximum(1 - margins, 0).sum(), len(left), set(left)))
        left = left[np.argsort(np.abs(svm.coef_[0]))[max(1, int(share * len(left))) :]]
    return chain
