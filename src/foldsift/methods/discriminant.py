"""A forward search on the separation of a shrunken linear discriminant, which has a closed form.

With R the features' correlations and t their correlations with a target, a subset S separates by
t_S' (a R_SS + D_S)^-1 t_S. The diagonal D is larger for a feature that barely moves, since that is mostly noise.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import orth

from foldsift.core.scaling import standardised
from foldsift.core.splits import group_codes

SHRINKAGE = 0.4
MODEL_SHARE = 2  # how much more the target follows a model on all features than the labels themselves


def nuisance_basis(n: int, batches: ArrayLike | None, covariates: ArrayLike | None = None) -> NDArray:
    """Orthonormal columns that span the batches' means and the covariates."""
    codes = np.zeros(n, int) if batches is None else group_codes(batches, n)
    columns = [codes[:, None] == np.arange(codes.max() + 1), *([] if covariates is None else [covariates])]
    return orth(np.column_stack(columns).astype(float))


def residual(values: NDArray, basis: NDArray) -> NDArray:
    """What the basis does not explain. What is left of a column that it explains wholly is rounding, and becomes 0."""
    rest = values - basis @ (basis.T @ values)
    return rest * (np.abs(rest).max(axis=0) > 1e-10 * np.abs(values).max(axis=0))


def ridge_solve(A: NDArray, y: NDArray, ridge: float) -> NDArray:
    """(A'A + ridge I)^-1 A'y, in the space of the samples or of the features, whichever is smaller."""
    if A.shape[1] > len(A):
        return np.linalg.solve(A @ A.T + ridge * np.eye(len(A)), y) @ A
    return np.linalg.solve(A.T @ A + ridge * np.eye(A.shape[1]), y @ A)


@dataclass
class Candidates:
    """Standardised features, and how far each is trusted: 1 for the usual spread, and 0 for a constant."""

    Z: NDArray
    trust: NDArray

    @classmethod
    def of(cls, X: NDArray, basis: NDArray) -> tuple[Self, NDArray]:
        """With the SDs that were taken out."""
        Z, _, sd = standardised(X if basis.shape[1] == 1 else residual(X, basis))
        spread = np.where(np.isfinite(sd), sd, 0)
        return cls(Z, 2 * spread / (spread + (np.median(spread[spread > 0]) if spread.any() else 1))), sd

    def target(self, y: NDArray) -> NDArray:
        """Each feature's covariance with a blend of the labels and what a model on all features makes of them."""
        Z, y = self.Z, y / (y.std() or 1)
        prior = self.trust**2 * np.abs(y @ Z)
        if not prior.any():
            return prior
        A = Z * np.sqrt(prior / prior.sum())
        smoothed = A @ ridge_solve(A, y, 1)
        return (y + MODEL_SHARE * smoothed / smoothed.std()) @ Z / len(y)

    def search(self, y: NDArray, size: int) -> tuple[list[int], NDArray]:
        """The columns in order, and weights[k] for the first k + 1 of them. `y` has mean 0.

        Each step adds a column to a Cholesky factor, which leaves every candidate's gain at hand.
        """
        Z, size = self.Z, min(size, int((self.trust > 0).sum()))
        ridge, left = SHRINKAGE / np.maximum(self.trust, 1e-9) ** 2, self.target(y)
        variance, factor, order, steps = 1 - SHRINKAGE + ridge, np.empty((size, len(left))), list[int](), np.empty(size)
        is_out = self.trust == 0
        for k in range(size):
            j = int(np.where(is_out, -1, left * left / variance).argmax())
            column = (1 - SHRINKAGE) / len(Z) * (Z[:, j] @ Z) - factor[:k, j] @ factor[:k]
            column[j] += ridge[j]
            factor[k], steps[k], is_out[j] = column / np.sqrt(variance[j]), left[j] / np.sqrt(variance[j]), True
            left, variance = left - factor[k] * steps[k], np.maximum(variance - factor[k] ** 2, 1e-12)
            order.append(j)
        return order, np.cumsum(np.linalg.inv(np.triu(factor[:, order])) * steps, axis=1).T
