import numpy as np


def lda_scores(X, y, new, shrinkage, batches):
    """With an SD of 1 within the training batches, and 0 halfway between the classes."""
    within = np.array([row - X[batches == batch].mean(axis=0) for row, batch in zip(X, batches, strict=True)])
    target = np.array([label - y[batches == batch].mean() for label, batch in zip(y, batches, strict=True)])
    usable = within.std(axis=0) > 1e-9
    correlations = np.corrcoef(within[:, usable].T, target)
    shrunk = (1 - shrinkage) * correlations[:-1, :-1] + shrinkage * np.eye(usable.sum())
    weights = np.zeros(X.shape[1])
    weights[usable] = np.linalg.inv(shrunk) @ correlations[:-1, -1] / within[:, usable].std(axis=0)
    weights /= (within @ weights).std()
    gap = np.polyfit(target, within @ weights, 1)[0]
    halfway = (X @ weights).mean() + gap * (0.5 - y.mean())
    return new @ weights - halfway
