"""A linear discriminant whose covariance is shrunk toward its diagonal."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from foldsift.core.scaling import standardised
from foldsift.methods.discriminant import nuisance_basis, residual, ridge_solve
from foldsift.methods.estimator import require_between
from foldsift.methods.learners.base import Linear, MarginLearner


class LDA(Linear, MarginLearner):
    """Solves ((1 - shrinkage) R + shrinkage I) w = r, with R and r the features' correlations with each other and y.

    Scores have an SD of 1 on the training samples, and are 0 halfway between the classes.

    Parameters
    ----------
    shrinkage : float, default=0.7

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features)
    intercept_ : ndarray of shape (1,)

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import LDA
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> LDA().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "a linear discriminant with its correlations shrunk by {shrinkage:g}"
    role = "discriminant"

    def __init__(self, shrinkage: float = 0.7) -> None:
        self.shrinkage = shrinkage

    def check_settings(self) -> None:
        require_between("shrinkage", self.shrinkage, 0, 1)

    def fit(self, X: ArrayLike, y: ArrayLike, batches: ArrayLike | None = None) -> Self:
        """With `batches`, the weights come from differences within them."""
        X, y = self._training_data(X, y)
        basis, self.mean_ = nuisance_basis(len(y), batches), X.mean(axis=0)
        Z, _, self.sd_ = standardised(X if batches is None else residual(X, basis))
        target = residual(y, basis)
        weights = ridge_solve(Z, target, len(y) * self.shrinkage / (1 - self.shrinkage))
        self.weights_ = weights / ((Z @ weights).std() or 1)
        gap = np.dot(Z @ self.weights_, target) / (target @ target or 1)
        self.offset_ = float(gap * (y.mean() - 0.5))
        return self
