"""A small perceptron, with the settings of WEKA's `MultilayerPerceptron -H 3 -V 10`."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from foldsift.kernels.mlp import HIDDEN, run_epoch
from foldsift.learners.base import ProbabilityLearner, linear_score
from foldsift.scaling import by_range, scaled

MAX_EPOCHS, PATIENCE = 499, 20


class MLP(ProbabilityLearner):
    """Three sigmoid hidden units and two outputs. A tenth of the samples decides when to stop.

    Attributes
    ----------
    hidden_ : ndarray of shape (3, n_features + 1)
    outputs_ : ndarray of shape (2, 4)
        Weights on inputs scaled to [-1, 1], and on the hidden units. Biases come last.
    """

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def _fit(self, X: NDArray, y: NDArray) -> None:
        rng, n = np.random.default_rng(self.random_state), len(y)
        order = rng.permutation(n)
        initial = rng.uniform(-0.05, 0.05, (HIDDEN, X.shape[1] + 1))
        outputs = rng.uniform(-0.05, 0.05, (2, HIDDEN + 1))
        low, span = by_range(X)
        self.middle_, self.half_span_ = low + np.where(span < np.inf, span / 2, 0), span / 2
        Z = scaled(X, self.middle_, self.half_span_)
        gram = (Z @ Z.T)[np.ix_(order, order)] + 1
        start = np.ascontiguousarray((Z @ initial[:, :-1].T)[order] + initial[:, -1])

        multiples, hidden_change = np.zeros((2, HIDDEN, n))
        output_change, scratch = np.zeros_like(outputs), np.zeros(2 * HIDDEN + 2)
        lowest, previous, setbacks, kept = np.inf, np.inf, 0, np.zeros((HIDDEN, n))
        for _ in range(MAX_EPOCHS):
            error = run_epoch(
                gram,
                start,
                y[order],
                max(1, n // 10),
                multiples,
                outputs,
                hidden_change,
                output_change,
                scratch,
            )
            if error < lowest:
                lowest, setbacks, self.outputs_ = error, 0, outputs.copy()
                kept[:, order] = multiples
            setbacks, previous = setbacks + (error >= previous), error
            if setbacks > PATIENCE:
                break
        self.hidden_ = initial + np.column_stack([kept @ Z, kept.sum(axis=1)])

    def _score(self, X: NDArray) -> NDArray:
        Z = scaled(X, self.middle_, self.half_span_)
        hidden = expit(np.column_stack([linear_score(Z, unit[:-1], unit[-1]) for unit in self.hidden_]))
        negative, positive = (expit(linear_score(hidden, unit[:-1], unit[-1])) for unit in self.outputs_)
        return positive / (negative + positive)
