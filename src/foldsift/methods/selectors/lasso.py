"""The features that an L1-penalised logistic regression keeps."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from foldsift.core.scaling import standardised
from foldsift.core.splits import stratified_splits
from foldsift.kernels.lasso import MAX_STEPS, fit_lasso
from foldsift.methods.estimator import require_count
from foldsift.methods.learners.newton import warn_of_limit
from foldsift.methods.selectors.base import Selector

SHARES = np.geomspace(1, 0.01, 25)[1:]  # of the least penalty that keeps nothing
PATIENCE, NEW_AT_ONCE = 4, 30


class _Path:
    """The fit on some rows as the penalty falls. Only features that have asked to enter are ever touched."""

    def __init__(self, Z: NDArray, y: NDArray, rows: NDArray) -> None:
        self.Z, self.y, self.rows = Z, y, rows
        # Z is scaled on all rows. Scaling again on these undoes that, so no held-out row takes part.
        _, self.mean, self.sd = standardised(Z[rows])
        self.active, self.beta = np.arange(0), np.log([y[rows].mean() / (1 - y[rows].mean())])
        self.training = np.ones((1, len(rows)))  # the intercept's and the active features' values

    def design(self, rows: NDArray, columns: NDArray) -> NDArray:
        """[feature, row]"""
        return ((self.Z[:, columns][rows] - self.mean[columns]) / self.sd[columns]).T

    def residuals(self) -> NDArray:
        """Divided by the number of rows, and zero on other rows."""
        residuals, found = np.zeros(len(self.y)), self.y[self.rows] - expit(self.beta @ self.training)
        residuals[self.rows] = (found - found.mean()) / len(found)
        return residuals

    def loss(self, rows: NDArray) -> float:
        used = np.flatnonzero(self.beta[1:])
        scores = self.beta[0] + self.beta[1 + used] @ self.design(rows, self.active[used])
        return np.logaddexp(0, (1 - 2 * self.y[rows]) * scores).sum()

    def admit(self, products: NDArray, penalty: float) -> bool:
        """Takes in the features whose pull exceeds the penalty. Returns whether there were any."""
        pull = np.abs(products) / self.sd
        pull[self.active] = 0
        new = np.flatnonzero(pull > penalty * (1 + 1e-4))
        if len(new):
            new = new[np.argsort(-pull[new].round(12), kind="stable")[:NEW_AT_ONCE]]
            self.active, self.beta = np.append(self.active, new), np.append(self.beta, np.zeros(len(new)))
            self.training = np.ascontiguousarray(np.concatenate([self.training, self.design(self.rows, new)]))
        return len(new) > 0

    def fit(self, penalty: float) -> None:
        scratch = np.empty((len(self.beta) + 3) * (len(self.rows) + 1))
        if not fit_lasso(self.training, self.y[self.rows], penalty * len(self.rows), self.beta, scratch):
            warn_of_limit("The lasso", MAX_STEPS)

    def kept(self) -> NDArray:
        """The largest coefficient first."""
        sizes = np.abs(self.beta[1:])
        return self.active[np.argsort(-sizes, kind="stable")[: (sizes > 1e-8).sum()]]


class Lasso(Selector):
    """An L1 logistic fit on standardised features, at the penalty with the least cross-validated log loss.

    Parameters
    ----------
    cv : int, default=5
        The number of stratified folds, which keep groups whole.
    random_state : int or None, default=0

    Attributes
    ----------
    penalty_ : float
        Its weight against the mean log loss.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import Lasso
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> Lasso().fit_transform(X, y).shape[1] < X.shape[1]
    True
    """

    in_words = "L1-penalised logistic regression with its penalty chosen by {cv}-fold cross-validation"

    def __init__(self, cv: int = 5, random_state: int | None = 0) -> None:
        self.cv = cv
        self.random_state = random_state

    def check_settings(self) -> None:
        require_count("cv", self.cv, least=2)

    def trace(self) -> dict[str, Any]:
        return {"penalty": float(f"{self.penalty_:.6g}")}

    def _select(self, X: NDArray, y: NDArray, groups: ArrayLike | None) -> list[NDArray]:
        Z, splits = standardised(X)[0], stratified_splits(y, groups, self.cv, self.random_state)
        if any(y[train].min() == y[train].max() for train, _ in splits):
            raise ValueError("An inner fold holds one class only. Each class needs at least two samples or groups.")
        paths = [_Path(Z, y, rows) for rows in (np.arange(len(y)), *(train for train, _ in splits))]
        products = np.array([path.residuals() for path in paths]) @ Z
        lowest, setbacks, kept = np.inf, 0, np.arange(0)
        for penalty in SHARES * max(np.abs(products[0]).max(), 1e-9):
            for path, found in zip(paths, products, strict=True):
                path.admit(found, penalty)
            unsettled = list(range(len(paths)))
            while unsettled:
                for i in unsettled:
                    paths[i].fit(penalty)
                # One pass over the matrix serves all the folds.
                products[unsettled] = np.array([paths[i].residuals() for i in unsettled]) @ Z
                unsettled = [i for i in unsettled if paths[i].admit(products[i], penalty)]
            loss = sum(path.loss(held_out) for path, (_, held_out) in zip(paths[1:], splits, strict=True))
            if loss < lowest:
                lowest, setbacks, kept, self.penalty_ = loss, 0, paths[0].kept(), float(penalty)
            elif (setbacks := setbacks + 1) == PATIENCE:
                break
        return [kept]
