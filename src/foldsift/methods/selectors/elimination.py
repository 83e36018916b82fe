"""Recursive feature elimination with a linear SVM, on the samples' Gram matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldsift.core.splits import Split
from foldsift.kernels.elimination import drop_singly, standardise_rows, weight_sizes
from foldsift.kernels.svm import dual_for
from foldsift.methods.estimator import require_between, require_count
from foldsift.methods.learners.dual import solve
from foldsift.methods.learners.primal import fit_tall_svm, is_tall

STEPS_IN_A_CALL = 256  # Ctrl-C is heard between calls


@dataclass
class Chain:
    """Shrinking subsets: the first `sizes[i]` of `order`, with their errors and hinge loss on the hold-out."""

    order: NDArray
    sizes: list[int]
    errors: list[int]
    losses: list[float]

    def best(self) -> dict[str, Any]:
        """The fewest errors; then the lowest loss; then the smallest subset."""
        errors, loss, size = min(zip(self.errors, self.losses, self.sizes, strict=True))
        return {"errors": errors, "loss": loss, "size": size, "columns": self.order[:size].tolist()}


def require_step(name: str, step: Any) -> None:
    if isinstance(step, float) and step < 1:
        require_between(name, step, 0, 1)
    else:
        require_count(name, step)


def _next_size(size: int, step: float, smallest: int) -> int:
    return max(smallest, size - max(1, int(step * size + 1e-9) if step < 1 else int(step)))


class Elimination:
    """Chains on one training set. Unless it is tall, they share its Gram matrix and their first fit."""

    def __init__(self, X: NDArray, y: NDArray, C: float, split: Split | None = None) -> None:
        train, held_out = split or (np.arange(len(y)), np.arange(0))
        self.features = np.array((X[np.r_[train, held_out]] if split else X).T, order="C")
        standardise_rows(self.features, len(train))
        self.n_train, self.held_out_signs = len(train), 2.0 * y[held_out] - 1
        self.y, self.C, self.is_tall = y[train], C, is_tall(len(train), X.shape[1])
        if not self.is_tall:
            self.gram, self.dual = self._gram(self.features), dual_for(self.y, C)
            solve(self.gram[: self.n_train], self.dual)
            self.first_dual = self.dual.a.copy()

    def chain(self, step: float, smallest: int = 1) -> Chain:
        """`step` is a number of features to drop, or below 1 a share of those that remain."""
        order = np.arange(len(self.features))
        sizes, decisions = (self._tall_steps if self.is_tall else self._steps)(order, step, smallest)
        margins = np.vstack(decisions) * self.held_out_signs
        losses = np.maximum(1 - margins, 0).sum(axis=1).round(5)  # rounded, so that solver noise breaks no tie
        return Chain(order, sizes, (margins <= 0).sum(axis=1).tolist(), losses.tolist())

    def _tall_steps(self, order: NDArray, step: float, smallest: int) -> tuple[list[int], list[NDArray]]:
        sizes, decisions = [len(order)], []
        while True:
            left = order[: sizes[-1]]
            left.sort()
            weights, intercept = fit_tall_svm(self.features[left, : self.n_train].T, self.y, self.C)
            decisions.append(weights @ self.features[left, self.n_train :] + intercept)
            left[:] = left[np.argsort(-np.abs(weights).round(7), kind="stable")]
            if len(left) <= smallest:
                return sizes, decisions
            sizes.append(_next_size(len(left), step, smallest))

    def _steps(self, order: NDArray, step: float, smallest: int) -> tuple[list[int], list[NDArray]]:
        """Put the features in `order`. Returns the sizes fitted, and the hold-out's decision values at each."""
        n, gram, self.dual.a[:] = self.n_train, self.gram.copy(), self.first_dual
        sizes: list[int] = []
        decisions: list[NDArray] = []
        size = size_when_fresh = len(order)
        while True:
            intercept, left = solve(gram[:n], self.dual), order[:size]
            if step == 1 and size > smallest and len(taken := self._single_steps(gram, left, smallest)):
                decisions.append(taken)
                sizes += range(size, size - len(taken), -1)
                size, dropped = size - len(taken), left[:0]
            else:
                decisions.append(gram[n:] @ self.dual.a + intercept)
                sizes.append(size)
                self._sort_strongest_first(left)
                if size <= smallest:
                    return sizes, decisions
                size = _next_size(size, step, smallest)
                dropped = left[size:]
            # Computed anew when that is cheaper, and before subtraction has eaten the precision.
            if size <= max(len(dropped), size_when_fresh // 16):
                gram, size_when_fresh = self._gram(self.features[order[:size]]), size
            elif len(dropped):
                gram -= self._gram(self.features[dropped])

    def _single_steps(self, gram: NDArray, left: NDArray, smallest: int) -> NDArray:
        """Returns the hold-out's decision values for each step taken."""
        n_steps = min(STEPS_IN_A_CALL, len(left) - smallest, len(left) // 2)
        decisions = np.empty((n_steps, len(self.held_out_signs)))
        bounds, change = np.full(len(left), -np.inf), np.empty(self.n_train)
        return decisions[: drop_singly(self.features, gram, left, bounds, change, decisions, self.dual)]

    def _sort_strongest_first(self, left: NDArray) -> None:
        """Among equal weights the first column comes first."""
        left.sort()
        weights = np.empty(len(left))
        weight_sizes(self.features, left, self.dual.a, weights)
        left[:] = left[np.argsort(-weights, kind="stable")]

    def _gram(self, features: NDArray) -> NDArray:
        """[sample, training sample]"""
        return np.ascontiguousarray((features.T @ features)[:, : self.n_train])
