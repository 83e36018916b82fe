"""Linear systems on lanes."""

from foldsift.kernels.jit import helper, inline
from foldsift.kernels.lanes import Lanes, View, fma, lane_bits, maximum, splat


@helper
def solve(system: View, size: int, stride: int, out: View) -> None:
    """Gaussian elimination on the upper triangle of a positive definite matrix, whose column `size` is the right side.

    Zeros are skipped, so the sparsest rows should come first.
    """
    for j in range(size):
        pivot = system + j * stride
        pivot[j] = 1.0 / maximum(pivot[j], 1e-14)
        for i in range(j + 1, size):
            if lane_bits(pivot[i] != 0.0):
                row, ratio = system + i * stride, 0.0 - pivot[i] * pivot[j]
                for column in range(i, size + 1):
                    row[column] = fma(ratio, pivot[column], row[column])
    for j in range(size - 1, -1, -1):
        row, known = system + j * stride, splat(0.0)
        for column in range(size - 1, j, -1):
            known = fma(row[column], out[column], known)
        out[j] = (row[size] - known) * row[j]


@inline
def inverse_form(system: View, size: int, stride: int, vector: View) -> Lanes:
    """v' H^-1 v, for a system that `solve` has been through. This uses up the vector."""
    form = splat(0.0)
    for j in range(size):
        if lane_bits(vector[j] != 0.0):
            row = system + j * stride
            ratio = vector[j] * row[j]
            form = fma(ratio, vector[j], form)
            for column in range(j + 1, size):
                vector[column] -= ratio * row[column]
    return form
