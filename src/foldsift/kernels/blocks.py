"""A matrix cut into blocks of WIDTH columns, the layout that lane kernels read."""

import math

import numpy as np
from numpy.typing import DTypeLike, NDArray

from foldsift.kernels.jit import helper, inline, kernel
from foldsift.kernels.lanes import WIDTH, View, flat, lanes

CACHE_LINE = 64
_VECTOR = np.dtype((np.void, 8 * WIDTH))


def vectors(*shape: int, dtype: DTypeLike = np.float64) -> NDArray:
    """Room for `shape` vectors, starting on a cache line so that no load straddles two."""
    room = np.empty(math.prod(shape) * WIDTH * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray((*shape, WIDTH), dtype, room, -room.ctypes.data % CACHE_LINE)


def to_blocks(X: NDArray) -> NDArray:
    """X[row, column] as [block, row, lane]; the last block is filled up with zeros."""
    n_rows, n_columns = X.shape
    full, rest = divmod(n_columns, WIDTH)
    blocks = vectors(full + (rest > 0), n_rows)
    # Moved as one item, a vector is copied several times faster than as numbers.
    values = X if X.dtype == blocks.dtype and X.strides[1] == X.itemsize else np.array(X, blocks.dtype, order="C")
    blocks[:full].view(_VECTOR)[..., 0] = values[:, : full * WIDTH].view(_VECTOR).T
    blocks[full:] = 0
    blocks[full:, :, :rest] = X[:, full * WIDTH :]
    return blocks


def from_blocks(blocks: NDArray, n_columns: int) -> NDArray:
    return blocks.transpose(1, 0, 2).reshape(blocks.shape[1], -1)[:, :n_columns]


def column(blocks: NDArray, index: int) -> NDArray:
    return blocks[index // WIDTH, :, index % WIDTH]


def repacked(blocks: NDArray, columns: NDArray) -> NDArray:
    """The blocks of these columns alone. The last one is repeated to fill its block."""
    packed = vectors(-(-len(columns) // WIDTH), blocks.shape[1])
    _repack(blocks, columns.take(np.arange(len(packed) * WIDTH), mode="clip"), packed)
    return packed


@kernel
def _repack(blocks: NDArray, columns: NDArray, packed: NDArray) -> None:
    for block in range(len(packed)):
        gather(blocks, flat(columns) + block * WIDTH, lanes(packed) + block * blocks.shape[1])


@inline
def _column(blocks: NDArray, index: int) -> View:
    return flat(lanes(blocks) + index // WIDTH * blocks.shape[1]) + index % WIDTH


@helper
def gather(blocks: NDArray, columns: View, out: View) -> None:
    """One of the columns into each lane."""
    for lane in range(WIDTH):
        values = _column(blocks, columns[lane])
        for row in range(blocks.shape[1]):
            flat(out)[row * WIDTH + lane] = values[row * WIDTH]


@helper
def scatter(source: View, n_rows: int, columns: View, blocks: NDArray, first_row: int) -> None:
    """Each lane into its column."""
    for lane in range(WIDTH):
        values = _column(blocks, columns[lane]) + first_row * WIDTH
        for row in range(n_rows):
            values[row * WIDTH] = flat(source)[row * WIDTH + lane]
