"""Sums of plain numbers."""

from foldsift.kernels.jit import reordering
from foldsift.kernels.lanes import View


@reordering
def dot(a: View, b: View, length: int) -> float:
    result = 0.0
    for i in range(length):
        result += a[i] * b[i]
    return result


@reordering
def sum_of(a: View, length: int) -> float:
    result = 0.0
    for i in range(length):
        result += a[i]
    return result
