import numpy as np


def knn_probabilities(X, y, queries):
    low, span = X.min(axis=0), np.ptp(X, axis=0)
    probabilities = []
    for query in queries:
        squared = np.zeros(len(X))
        for j in np.flatnonzero(span):
            squared += ((query[j] - low[j]) / span[j] - (X[:, j] - low[j]) / span[j]) ** 2
        voters = squared <= np.sort(squared)[:5].max()
        weights = voters / (np.sqrt(squared / X.shape[1]) + 0.001)
        probabilities.append((1 / len(X) + weights @ y) / (2 / len(X) + weights.sum()))
    return np.array(probabilities)
