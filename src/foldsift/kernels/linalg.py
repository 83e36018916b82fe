"""Small dense algebra on lanes. Symmetric matrices are packed: row i holds columns 0 to i."""

from foldsift.kernels.jit import helper, inline
from foldsift.kernels.lanes import Lanes, View, fma, maximum, splat


@inline
def row_start(row: int) -> int:
    return row * (row + 1) >> 1


@helper
def project(matrix: View, n_rows: int, length: int, vector: View, out: View) -> None:
    """out = matrix @ vector, for a matrix of plain numbers that all lanes share."""
    row = 0
    while row + 4 <= n_rows:
        a, b, c, d = splat(0.0), splat(0.0), splat(0.0), splat(0.0)
        values = matrix + row * length
        for i in range(length):
            item = vector[i]
            a, b = fma(item, values[i], a), fma(item, values[length + i], b)
            c, d = fma(item, values[2 * length + i], c), fma(item, values[3 * length + i], d)
        out[row], out[row + 1], out[row + 2], out[row + 3] = a, b, c, d
        row += 4
    if row < n_rows:
        # The last row stands in for those that are missing.
        second, third = min(row + 1, n_rows - 1), n_rows - 1
        a, b, c = splat(0.0), splat(0.0), splat(0.0)
        for i in range(length):
            item = vector[i]
            a = fma(item, matrix[row * length + i], a)
            b, c = fma(item, matrix[second * length + i], b), fma(item, matrix[third * length + i], c)
        out[row], out[second], out[third] = a, b, c


@inline
def eliminate(factor: View, vector: View, length: int) -> Lanes:
    """Forward substitution in place. Returns v' H^-1 v over the first `length` rows of H."""
    form = splat(0.0)
    for j in range(length):
        ratio = vector[j] * factor[row_start(j) + j]
        form = fma(ratio, vector[j], form)
        ratio, place = 0.0 - ratio, row_start(j + 1) + j
        for i in range(j + 1, length):
            vector[i] = fma(ratio, factor[place], vector[i])
            place += i + 1
    return form


@helper
def factorise(matrix: View, first_row: int, size: int) -> None:
    """L D L' in place, from `first_row` on: L D below the diagonal and 1 / D on it."""
    for i in range(first_row, size):
        row = matrix + row_start(i)
        row[i] = 1.0 / maximum(row[i] - eliminate(matrix, row, i), 1e-14)


@helper
def solve(factor: View, vector: View, size: int) -> Lanes:
    """Replace v by H^-1 v, and return v' H^-1 v."""
    form = eliminate(factor, vector, size)
    for i in range(size - 1, -1, -1):
        row = factor + row_start(i)
        vector[i] = vector[i] * row[i]
        known = 0.0 - vector[i]
        for j in range(i):
            vector[j] = fma(known, row[j], vector[j])
    return form
