"""A forward search on the separation of a shrunken linear discriminant, which has a closed form.

With R the features' correlations and t their correlations with a target, a subset S separates by
t_S' (a R_SS + D_S)^-1 t_S. The diagonal D is larger for a feature that barely moves, since that is mostly noise.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import orth
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dposv

from foldsift.core.scaling import standardised
from foldsift.core.splits import group_codes
from foldsift.core.threads import one_blas_thread
from foldsift.kernels.forward_search import Search, take_steps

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


def ridge_fitted(Z: NDArray, scales: NDArray, y: NDArray) -> NDArray:
    """What a ridge model on the scaled features makes of y."""
    if Z.shape[1] <= len(Z):
        return Z @ (scales * ridge_solve(Z * scales, y, 1))
    gram = np.eye(len(Z), order="F")
    for start in range(0, Z.shape[1], 256):  # so that the scaled copy stays in the cache
        gram = dsyrk(1, (Z[:, start : start + 256] * scales[start : start + 256]).T, 1, gram, trans=1, overwrite_c=1)
    return y - dposv(gram, y, overwrite_a=1)[1]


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
        with one_blas_thread():
            smoothed = ridge_fitted(Z, np.sqrt(prior / prior.sum()), y)
        return (y + MODEL_SHARE * smoothed / smoothed.std()) @ Z / len(y)

    def search(self, y: NDArray, size: int) -> tuple[list[int], NDArray]:
        """The columns in order, and weights[k] for the first k + 1 of them. `y` has mean 0."""
        Z, size = self.Z, min(size, int((self.trust > 0).sum()))
        ridge, left = SHRINKAGE / np.maximum(self.trust, 1e-9) ** 2, self.target(y)
        variance = 1 - SHRINKAGE + ridge
        search = Search(
            left, variance, ridge, np.where(self.trust > 0, left * left / variance, -1),
            np.empty((size, len(left))), np.empty(size, np.int64), np.empty(size),
        )  # fmt: skip
        take_steps(np.ascontiguousarray(Z), (1 - SHRINKAGE) / len(Z), search)
        inverse = np.linalg.inv(np.triu(search.factor[:, search.order]))
        return search.order.tolist(), np.cumsum(inverse * search.steps, axis=1).T
