"""A matrix cut into blocks of WIDTH columns, the layout that lane kernels read."""

import math

import numpy as np
from numpy.typing import DTypeLike, NDArray

from foldsift.kernels.lanes import WIDTH

CACHE_LINE = 64


def vectors(*shape: int, dtype: DTypeLike = np.float64) -> NDArray:
    """Room for `shape` vectors, starting on a cache line so that no load straddles two."""
    size = math.prod(shape) * WIDTH * np.dtype(dtype).itemsize
    room = np.empty(size + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    return room[start : start + size].view(dtype).reshape(*shape, WIDTH)


def to_blocks(X: NDArray) -> NDArray:
    """X[row, column] as [block, row, lane]; the last block is filled up with zeros."""
    n_rows, n_columns = X.shape
    full, rest = divmod(n_columns, WIDTH)
    blocks = vectors(full + (rest > 0), n_rows)
    blocks[:full] = X[:, : full * WIDTH].reshape(n_rows, full, WIDTH).transpose(1, 0, 2)
    blocks[full:] = 0
    blocks[full:, :, :rest] = X[:, full * WIDTH :]
    return blocks


def from_blocks(blocks: NDArray, n_columns: int) -> NDArray:
    return blocks.transpose(1, 0, 2).reshape(blocks.shape[1], -1)[:, :n_columns]


def column(blocks: NDArray, index: int) -> NDArray:
    return blocks[index // WIDTH, :, index % WIDTH]
