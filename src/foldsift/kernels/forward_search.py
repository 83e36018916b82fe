"""The panel's search. Each step adds a row to a Cholesky factor, which leaves every candidate's gain at hand."""

import math
from typing import NamedTuple

from numpy.typing import NDArray

from foldsift.kernels.jit import inline, kernel
from foldsift.kernels.lanes import View, flat


class Search(NamedTuple):
    left: NDArray  # each feature's covariance with the target, less what the chosen ones explain
    variance: NDArray  # likewise
    ridge: NDArray
    gains: NDArray  # -1 for a feature that is no candidate
    factor: NDArray
    order: NDArray
    steps: NDArray


@inline
def add_rows(matrix: View, shape: tuple[int, int], column: int, scale: float, out: View) -> None:
    """out += scale * matrix[:, column] @ matrix. Unlike BLAS, this gives copies of a column exactly the same sum."""
    count, width = shape
    for first in range(0, count - 3, 4):
        a, b, c, d = (
            matrix + first * width,
            matrix + (first + 1) * width,
            matrix + (first + 2) * width,
            matrix + (first + 3) * width,
        )
        p, q, r, s = scale * a[column], scale * b[column], scale * c[column], scale * d[column]
        for i in range(width):
            out[i] += (p * a[i] + q * b[i]) + (r * c[i] + s * d[i])
    for row in range(count // 4 * 4, count):
        a, p = matrix + row * width, scale * matrix[row * width + column]
        for i in range(width):
            out[i] += p * a[i]


@inline
def choose(k: int, j: int, Z: NDArray, scale: float, search: Search) -> None:
    n_features, left, variance, gains = len(search.left), flat(search.left), flat(search.variance), flat(search.gains)
    row, root = flat(search.factor) + k * n_features, math.sqrt(variance[j])
    step = left[j] / root
    for i in range(n_features):
        row[i] = search.ridge[j] if i == j else 0.0
    add_rows(flat(Z), Z.shape, j, scale, row)
    add_rows(flat(search.factor), (k, n_features), j, -1.0, row)
    search.order[k], search.steps[k], gains[j] = j, step, -1.0
    for i in range(n_features):
        row[i] /= root
        left[i], variance[i] = left[i] - row[i] * step, max(variance[i] - row[i] * row[i], 1e-12)
        gains[i] = -1.0 if gains[i] < 0 else left[i] * left[i] / variance[i]


@kernel
def take_steps(Z: NDArray, scale: float, search: Search) -> None:
    """The features' covariances are scale * Z'Z, plus the ridge. Among equals the first column wins."""
    for k in range(len(search.order)):
        best, most = 0, -1.0
        for i in range(len(search.gains)):
            if search.gains[i] > most:
                best, most = i, search.gains[i]
        choose(k, best, Z, scale, search)
