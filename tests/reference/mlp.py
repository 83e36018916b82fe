import numpy as np
from scipy.special import expit


def mlp_probabilities(X, y, queries, seed):
    """Backpropagation on the weights themselves."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(y))
    weights = [rng.uniform(-0.05, 0.05, shape) for shape in ((3, X.shape[1] + 1), (2, 4))]
    changes = [np.zeros_like(layer) for layer in weights]

    def forward(row, layers):
        inputs = np.r_[2 * (row - X.min(axis=0)) / np.ptp(X, axis=0) - 1, 1]
        hidden = np.r_[expit(layers[0] @ inputs), 1]
        return inputs, hidden, expit(layers[1] @ hidden)

    validation, training = np.split(order, [max(1, len(y) // 10)])
    targets, history, setbacks = np.eye(2)[y], [np.inf], 0
    while len(history) <= 499 and setbacks <= 20:
        for i in training:
            inputs, hidden, outputs = forward(X[i], weights)
            output_delta = (targets[i] - outputs) * outputs * (1 - outputs)
            hidden_delta = (output_delta @ weights[1] * hidden * (1 - hidden))[:3]
            pushes = np.outer(hidden_delta, inputs), np.outer(output_delta, hidden)
            changes = [0.3 * push + 0.2 * change for push, change in zip(pushes, changes, strict=True)]
            weights = [layer + change for layer, change in zip(weights, changes, strict=True)]
        error = sum(((targets[i] - forward(X[i], weights)[2]) ** 2).sum() for i in validation)
        if error < min(history):
            kept, setbacks = weights, 0
        setbacks += error >= history[-1]
        history.append(error)
    outputs = np.array([forward(query, kept)[2] for query in queries])
    return outputs[:, 1] / outputs.sum(axis=1)
