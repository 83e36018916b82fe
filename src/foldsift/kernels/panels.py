"""Products of lanes with a matrix of plain numbers, which all lanes share.

A *panel* is four columns, stored row by row. A product reads it in order and keeps its four sums in registers.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.jit import helper, inline, kernel
from foldsift.kernels.lanes import Lanes, View, flat, fma, splat

Four = tuple[Lanes, Lanes, Lanes, Lanes]


class Sparse(NamedTuple):
    """Panels without their rows of zeros."""

    values: NDArray
    rows: NDArray
    counts: NDArray


def dense_panels(matrix: NDArray) -> NDArray:
    """As [panel, row, column], in float32."""
    padded = np.zeros((len(matrix), -(-matrix.shape[1] // 4), 4), np.float32)
    padded.reshape(len(matrix), -1)[:, : matrix.shape[1]] = matrix
    return padded.transpose(1, 0, 2).copy()


def sparse_products(columns: NDArray, left: NDArray, right: NDArray) -> Sparse:
    """Of the matrix whose j-th column is columns[left[j]] * columns[right[j]]."""
    shape = -(-len(left) // 4), columns.shape[1]
    panels = Sparse(np.empty((*shape, 4)), np.empty(shape, np.int32), np.empty(shape[0], np.int64))
    _fill(columns, left, right, panels)
    return panels


@kernel
def _fill(columns: NDArray, left: NDArray, right: NDArray, panels: Sparse) -> None:
    n = columns.shape[1]
    for panel in range(len(panels.counts)):
        values, rows, count = flat(panels.values) + 4 * panel * n, flat(panels.rows) + panel * n, 0
        for place in range(4):
            j = min(4 * panel + place, len(left) - 1)
            a, b, factor = flat(columns) + left[j] * n, flat(columns) + right[j] * n, 1.0 * (j == 4 * panel + place)
            for row in range(n):
                values[4 * row + place] = a[row] * b[row] * factor
        for row in range(n):
            a, is_needed = values + 4 * row, False
            for place in range(4):
                values[4 * count + place], is_needed = a[place], is_needed | (a[place] != 0.0)
            rows[count], count = row, count + is_needed
        panels.counts[panel] = count


@inline
def add_row(sums: Four, item: Lanes, values: View) -> Four:
    a, b, c, d = sums
    return fma(item, values[0], a), fma(item, values[1], b), fma(item, values[2], c), fma(item, values[3], d)


@helper
def multiply(vector: View, panels: NDArray, out: View) -> None:
    """out = vector @ matrix. Even and odd rows have their own sums, so that none waits for the last."""
    count, zero = panels.shape[1], splat(np.float32(0))
    for panel in range(len(panels)):
        even, odd, values = (zero, zero, zero, zero), (zero, zero, zero, zero), flat(panels) + 4 * panel * count
        for i in range(0, count - 1, 2):
            even, odd = add_row(even, vector[i], values + 4 * i), add_row(odd, vector[i + 1], values + (4 * i + 4))
        if count % 2:
            even = add_row(even, vector[count - 1], values + 4 * (count - 1))
        sums = out + 4 * panel
        sums[0], sums[1], sums[2], sums[3] = even[0] + odd[0], even[1] + odd[1], even[2] + odd[2], even[3] + odd[3]


@helper
def multiply_sparse(vector: View, panels: Sparse, out: View) -> None:
    """out = vector @ matrix"""
    n, zero = panels.rows.shape[1], splat(0.0)
    for panel in range(len(panels.counts)):
        sums, values, rows = (
            (zero, zero, zero, zero),
            flat(panels.values) + 4 * panel * n,
            flat(panels.rows) + panel * n,
        )
        for i in range(panels.counts[panel]):
            sums = add_row(sums, vector[rows[i]], values + 4 * i)
        out[4 * panel], out[4 * panel + 1], out[4 * panel + 2], out[4 * panel + 3] = sums


@helper
def accumulate(panels: Sparse, vector: View, out: View) -> None:
    """out += matrix @ vector. The vector is read to the end of the last panel, and must be finite there."""
    n = panels.rows.shape[1]
    for panel in range(len(panels.counts)):
        a, b, c, d = vector[4 * panel], vector[4 * panel + 1], vector[4 * panel + 2], vector[4 * panel + 3]
        for i in range(panels.counts[panel]):
            row, values = flat(panels.rows)[panel * n + i], flat(panels.values) + 4 * (panel * n + i)
            out[row] = fma(d, values[3], fma(c, values[2], fma(b, values[1], fma(a, values[0], out[row]))))
