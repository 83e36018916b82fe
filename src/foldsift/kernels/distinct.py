"""The number of different training values in each fold, from one pass over a feature with a hash table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.blocks import vectors
from foldsift.kernels.folds import Folds
from foldsift.kernels.jit import helper, inline
from foldsift.kernels.lanes import WIDTH, Lanes, View, flat, float_bits, lanes, splat, to_float64

FOLDS_AT_ONCE = 60  # each is a bit of an integer
SCRAMBLE = 0x61C8864680B583EB  # 2^64 over the golden ratio, negated


class Tally(NamedTuple):
    trains_in: NDArray  # [fold // FOLDS_AT_ONCE, row]: a bit for each fold that trains on the row
    keys: NDArray
    table: NDArray  # the first row with each value, or -1
    met_in: NDArray  # at that row: the folds that have met the value
    firsts: NDArray  # [row]: the folds in which it is the first with its value


def tally_for(folds: Folds) -> Tally:
    n_folds, n = folds.training.shape
    trains_in = np.zeros((-(-n_folds // FOLDS_AT_ONCE), n), np.int64)
    for fold, (rows, count) in enumerate(zip(folds.training, folds.n_train, strict=True)):
        trains_in[fold // FOLDS_AT_ONCE, rows[:count]] |= 1 << fold % FOLDS_AT_ONCE
    table = np.empty(8 << n.bit_length(), np.int32)
    return Tally(trains_in, vectors(n, dtype=np.int64), table, np.empty(n, np.int64), vectors(n, dtype=np.int64))


@inline
def first_row_like(row: int, keys: View, table: View, size: int) -> int:
    key = keys[row * WIDTH]
    place = (key ^ key >> 32) * SCRAMBLE >> 40 & size - 1
    while True:
        first = table[place] + (table[place] >> 31 & row + 1)  # `row` if the place is free, without a branch
        if keys[first * WIDTH] == key:
            table[place] = first
            return first
        place = place + 1 & size - 1


@helper
def mark_firsts(x: View, fold: int, tally: Tally) -> None:
    """For this fold and those that share its integer."""
    n, table, met_in = len(tally.met_in), flat(tally.table), flat(tally.met_in)
    trains_in = flat(tally.trains_in) + fold // FOLDS_AT_ONCE * n
    for row in range(n):
        lanes(tally.keys)[row] = float_bits(x[row] + 0.0)  # minus zero becomes zero
    for lane in range(WIDTH):
        for place in range(len(tally.table)):
            table[place] = -1
        for row in range(n):
            met_in[row] = 0
            first = first_row_like(row, flat(tally.keys) + lane, table, len(tally.table))
            flat(tally.firsts)[row * WIDTH + lane] = trains_in[row] & ~met_in[first]
            met_in[first] |= trains_in[row]


@inline
def count_distinct(fold: int, tally: Tally) -> Lanes:
    count, bit = splat(0), splat(fold % FOLDS_AT_ONCE)
    for row in range(len(tally.met_in)):
        count += lanes(tally.firsts)[row] >> bit & 1
    return to_float64(count)
