"""C4.5 as WEKA's J48 grows and prunes it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from foldsift.kernels.blocks import from_blocks, to_blocks, vectors
from foldsift.kernels.c45 import CUT_FIELDS, EPS, best_cuts
from foldsift.kernels.ranking import sorting_network
from foldsift.methods.learners.base import ProbabilityLearner

CONFIDENCE, CONFIDENCE_Z = 0.25, 0.6744897501960817
LEAF = -1


@dataclass
class _Node:
    rows: NDArray
    feature: int = LEAF
    threshold: float = 0.0
    children: tuple["_Node", ...] = ()


def _information(*counts: NDArray | int) -> NDArray:
    """The entropy of these counts in nats, times their total."""
    return xlogy(sum(counts), sum(counts)) - sum(xlogy(count, count) for count in counts)


def _pessimistic_errors(n: int, errors: int) -> float:
    if errors == 0:
        return n * (1 - CONFIDENCE ** (1 / n)) if n else 0.0
    rate, z = (errors + 0.5) / n, CONFIDENCE_Z
    return n * (rate + z**2 / (2 * n) + z * math.sqrt(rate * (1 - rate) / n + z**2 / (4 * n**2))) / (1 + z**2 / n)


class _Builder:
    def __init__(self, X: NDArray, y: NDArray) -> None:
        self.X, self.y, self.blocks = X, y, to_blocks(X)

    def grow(self, rows: NDArray) -> _Node:
        cut = self._choose_cut(rows) if len(rows) >= 4 and self._errors(rows) else None
        node = _Node(rows, *cut) if cut else _Node(rows)
        if cut:
            node.children = tuple(self.grow(side) for side in self._sides(node, rows))
        return node

    def collapse(self, node: _Node) -> None:
        if sum(self._errors(rows) for rows in self._leaves(node, node.rows)) >= self._errors(node.rows):
            node.children = ()
        for child in node.children:
            self.collapse(child)

    def prune(self, node: _Node) -> None:
        if not node.children:
            return
        for child, rows in zip(node.children, self._sides(node, node.rows), strict=True):
            child.rows = rows
            self.prune(child)
        bigger = max(reversed(node.children), key=lambda child: len(child.rows))
        as_leaf, as_tree, as_branch = (self._cost(top, node.rows) for top in (_Node(node.rows), node, bigger))
        if as_leaf < min(as_tree, as_branch) + 0.1 + EPS:
            node.children = ()
        elif as_branch < as_tree + 0.1 + EPS:
            node.feature, node.threshold, node.children = bigger.feature, bigger.threshold, bigger.children
            self.prune(node)

    def _choose_cut(self, rows: NDArray) -> tuple[int, float] | None:
        n, n_positive = len(rows), int(self.y[rows].sum())
        left = np.arange(n + 1)
        sizes_term = _information(n_positive, n - n_positive) - xlogy(left, left) - xlogy(n - left, n - left)
        cuts = vectors(len(self.blocks), CUT_FIELDS)
        best_cuts(
            self.blocks, rows, self.y, min(25.0, max(2.0, n / 20)), sizes_term, sorting_network(n),
            vectors(n), vectors(n, dtype=np.int64), cuts,
        )  # fmt: skip
        gain, n_cuts, n_left = from_blocks(cuts, self.X.shape[1])
        gain = gain - np.log2(np.maximum(n_cuts, 1)) / n
        usable = np.flatnonzero(gain >= EPS)
        if not len(usable):
            return None
        usable = usable[gain[usable] >= gain[usable].mean() - 0.001]
        ratios = gain[usable] * n * math.log(2) / _information(n_left[usable], n - n_left[usable])
        feature, highest = LEAF, 0.0
        for candidate, ratio in zip(usable.tolist(), ratios.tolist(), strict=True):
            if ratio - highest > EPS:
                feature, highest = candidate, ratio
        if feature == LEAF:
            return None
        values = self.X[:, feature]
        below, above = np.sort(values[rows])[int(n_left[feature]) - 1 :][:2]
        middle = (below + above) / 2
        return feature, float(values[(values - middle < EPS) & (values < above)].max())

    def _sides(self, node: _Node, rows: NDArray) -> tuple[NDArray, NDArray]:
        goes_left = self.X[rows, node.feature] - node.threshold < EPS
        return rows[goes_left], rows[~goes_left]

    def _leaves(self, node: _Node, rows: NDArray) -> list[NDArray]:
        """The rows that reach each leaf when `rows` are sent down from `node`."""
        if not node.children:
            return [rows]
        branches = zip(node.children, self._sides(node, rows), strict=True)
        return [leaf for child, side in branches for leaf in self._leaves(child, side)]

    def _errors(self, rows: NDArray) -> int:
        return int(np.bincount(self.y[rows], minlength=2).min())

    def _cost(self, node: _Node, rows: NDArray) -> float:
        return sum(_pessimistic_errors(len(leaf), self._errors(leaf)) for leaf in self._leaves(node, rows))


class C45(ProbabilityLearner):
    """J48's decision tree: gain ratio, at least two rows a leaf, pruning with subtree raising.

    Parameters
    ----------
    prune : bool, default=True
    laplace : bool, default=False
        Smooth the leaves' probabilities.

    Attributes
    ----------
    features_, thresholds_, left_, probabilities_ : ndarray of shape (n_nodes,)
        Nodes level by level. A leaf's feature is -1, and a right child follows the left one.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from foldsift import C45
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> C45().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    in_words = "a C4.5 tree (pruning: {prune})"

    def __init__(self, prune: bool = True, laplace: bool = False) -> None:
        self.prune = prune
        self.laplace = laplace

    def _fit(self, X: NDArray, y: NDArray) -> None:
        builder = _Builder(X, y)
        nodes, left = [builder.grow(np.arange(len(y)))], []
        builder.collapse(nodes[0])
        if self.prune:
            builder.prune(nodes[0])
        for node in nodes:
            left.append(len(nodes))
            nodes.extend(node.children)
        self.left_ = np.array(left)
        self.features_ = np.array([node.feature if node.children else LEAF for node in nodes])
        self.thresholds_ = np.array([node.threshold for node in nodes])
        extra = int(bool(self.laplace))
        self.probabilities_ = np.array([(y[node.rows].sum() + extra) / (len(node.rows) + 2 * extra) for node in nodes])

    def _score(self, X: NDArray) -> NDArray:
        at = np.zeros(len(X), int)
        while len(moving := np.flatnonzero(self.features_[at] != LEAF)):
            node = at[moving]
            at[moving] = self.left_[node] + (X[moving, self.features_[node]] - self.thresholds_[node] >= EPS)
        return self.probabilities_[at]
