"""A small perceptron, with the settings of WEKA's `MultilayerPerceptron -H 3 -V 10`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from foldsift.core.scaling import by_range, scaled
from foldsift.core.splits import group_codes
from foldsift.kernels.mlp import HIDDEN, run_epoch
from foldsift.methods.learners.base import ProbabilityLearner, linear_score

MAX_EPOCHS, PATIENCE = 499, 20


class MLP(ProbabilityLearner):
    """Three sigmoid hidden units and two outputs. A tenth of the samples decides when to stop.

    Attributes
    ----------
    hidden_ : ndarray of shape (3, n_features + 1)
    outputs_ : ndarray of shape (2, 4)
        Weights on inputs scaled to [-1, 1], and on the hidden units. Biases come last.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import MLP
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> MLP().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "a perceptron with three hidden units"

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """The samples that decide when to stop are whole groups."""
        X, y = self._training_data(X, y)
        rng, n = np.random.default_rng(self.random_state), len(y)
        codes = group_codes(groups, n)
        order = np.argsort(rng.permutation(codes.max() + 1).argsort()[codes], kind="stable")
        n_validation = np.flatnonzero(codes[order] == codes[order[max(1, n // 10) - 1]])[-1] + 1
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
                int(n_validation),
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
        return self

    def _score(self, X: NDArray) -> NDArray:
        Z = scaled(X, self.middle_, self.half_span_)
        hidden = expit(np.column_stack([linear_score(Z, unit[:-1], unit[-1]) for unit in self.hidden_]))
        negative, positive = (expit(linear_score(hidden, unit[:-1], unit[-1])) for unit in self.outputs_)
        return positive / (negative + positive)
