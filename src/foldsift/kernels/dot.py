"""The dot product of plain numbers."""

from foldsift.kernels.jit import reordering
from foldsift.kernels.lanes import View


@reordering
def dot(a: View, b: View, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += a[i] * b[i]
    return total
