"""A Cholesky factor L of plain numbers. Column j starts at j * stride, and holds 1 / L[j, j] on the diagonal."""

import math

from foldsift.kernels.dot import dot
from foldsift.kernels.jit import helper, inline
from foldsift.kernels.lanes import WIDTH, View, flat, fma, splat


@inline
def stride_for(size: int) -> int:
    """Whole pairs of vectors."""
    return -(-size // (2 * WIDTH)) * 2 * WIDTH


@helper
def factorise(matrix: View, size: int, ridge: float) -> None:
    """In place. Each column must be finite from the pair of vectors that holds its diagonal to its end."""
    stride = stride_for(size)
    height = stride // WIDTH
    for j in range(size):
        column = matrix + j * height
        for block in range(j // (2 * WIDTH) * 2, height, 2):
            upper = lower = next_upper = next_lower = splat(0.0)
            for k in range(0, j - 1, 2):
                earlier, ratios = matrix + (k * height + block), flat(matrix) + (k * stride + j)
                upper, lower = fma(earlier[0], ratios[0], upper), fma(earlier[1], ratios[0], lower)
                next_upper = fma(earlier[height], ratios[stride], next_upper)
                next_lower = fma(earlier[height + 1], ratios[stride], next_lower)
            if j % 2:
                earlier, ratio = column + (block - height), flat(column)[j - stride]
                upper, lower = fma(earlier[0], ratio, upper), fma(earlier[1], ratio, lower)
            column[block] -= upper + next_upper
            column[block + 1] -= lower + next_lower
        inverse = 1 / math.sqrt(max(flat(column)[j], 0.0) + ridge)
        for block in range(j // WIDTH, height):
            column[block] *= inverse
        flat(column)[j] = inverse


@helper
def forward(factor: View, size: int, vector: View) -> None:
    """vector = L^-1 vector"""
    for j in range(size):
        column = flat(factor) + j * stride_for(size)
        known = vector[j] = vector[j] * column[j]
        if known:
            for i in range(j + 1, size):
                vector[i] -= known * column[i]


@helper
def backward(factor: View, size: int, vector: View, out: View) -> None:
    """out = L'^-1 vector"""
    for j in range(size - 1, -1, -1):
        column = flat(factor) + j * stride_for(size)
        out[j] = (vector[j] - dot(column + (j + 1), out + (j + 1), size - j - 1)) * column[j]
