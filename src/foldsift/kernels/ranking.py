"""The tail that all races share: from held-out scores to ranking errors, one candidate a lane.

"Errors" are twice the misordered (positive, negative) pairs plus the tied ones: an integer, so equal
AUCs are equal. A candidate's entry in `errors` is the least it can have, as far as is known. It is in
the race while that is no more than `best`.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.blocks import vectors
from foldsift.kernels.jit import helper, inline, kernel
from foldsift.kernels.lanes import (
    WIDTH,
    Lanes,
    View,
    fabs,
    flat,
    float_bits,
    float_from_bits,
    lane_bits,
    lanes,
    maximum,
    minimum,
    splat,
    to_float32,
    to_int32,
    where,
)

BINS_A_SLOT, MOST_BINS = 4, 4096
SOFTNESS = 2.0  # in log-odds


class Board(NamedTuple):
    """The class of each slot, and room to rank one block's scores."""

    is_positive: NDArray
    scores: NDArray
    bins: NDArray
    histogram: NDArray
    tags: NDArray
    network: NDArray


def board_for(is_positive: NDArray) -> Board:
    n = len(is_positive)
    histogram = vectors(min(BINS_A_SLOT * n, MOST_BINS), dtype=np.int32)
    return Board(
        is_positive, vectors(n), vectors(n, dtype=np.int32), histogram, vectors(n, dtype=np.int64), sorting_network(n)
    )


@lru_cache(maxsize=16)
def sorting_network(n: int) -> NDArray:
    """The pairs of places whose ordered exchange sorts any n values (Batcher's merge exchange)."""
    place, top = np.arange(n, dtype=np.int32), 1 << max((n - 1).bit_length() - 1, 0)
    passes, bit = [], top
    while bit:
        reach, wanted, distance = top, 0, bit
        while distance:
            low = place[(place & bit == wanted) & (place + distance < n)]
            passes.append(np.column_stack([low, low + distance]))
            distance, reach, wanted = reach - bit, reach // 2, bit
        bit //= 2
    return np.concatenate(passes)


@helper
def sort_tagged(values: View, tags: View, network: NDArray) -> None:
    """Sort each lane of `values`; the tags move along."""
    pairs = flat(network)
    for step in range(len(network)):
        i, j = pairs[2 * step], pairs[2 * step + 1]
        a, b, tag_a, tag_b = values[i], values[j], tags[i], tags[j]
        swap = b < a
        values[i], values[j] = minimum(a, b), maximum(a, b)
        tags[i], tags[j] = where(swap, tag_b, tag_a), where(swap, tag_a, tag_b)


@inline
def put_in_bins(scores: View, n_seen: int, board: Board) -> None:
    """A higher score never gets a lower bin. Scores are squashed first, so that wild ones do not widen the bins."""
    bins, top = lanes(board.bins), len(board.histogram) - 1
    total = spread = splat(np.float32(0))
    for slot in range(n_seen):
        score = to_float32(scores[slot])
        size = 1.0 - SOFTNESS / (SOFTNESS + fabs(score))
        squashed = where(score < 0.0, 0.0 - size, size)
        bins[slot], total = float_bits(squashed), total + squashed
    centre = total / n_seen
    for slot in range(n_seen):
        spread += fabs(float_from_bits(bins[slot]) - centre)
    scale = top * n_seen / 6 / maximum(spread, 1e-20)
    for slot in range(n_seen):
        place = (float_from_bits(bins[slot]) - centre) * scale + top / 2
        bins[slot] = to_int32(minimum(maximum(place, 0.0), top))


@helper
def raise_errors(scores: View, n_seen: int, board: Board, errors: View, best: int) -> int:
    """Count the first slots' pairs whose bins are misordered. Returns a bit for each lane still in the race."""
    put_in_bins(scores, n_seen, board)
    bins, histogram, is_positive = flat(board.bins), lanes(board.histogram), flat(board.is_positive)
    for place in range(len(board.histogram)):
        histogram[place] = 0
    for slot in range(n_seen):
        if is_positive[slot]:
            for lane in range(WIDTH):
                (flat(histogram) + lane)[bins[slot * WIDTH + lane] * WIDTH] += 1
    below = splat(np.int32(0))
    for place in range(len(board.histogram)):
        histogram[place], below = below, below + histogram[place]
    pairs = lanes(board.tags)
    pairs[0] = 0
    for slot in range(n_seen):
        if not is_positive[slot]:
            for lane in range(WIDTH):
                flat(pairs)[lane] += (flat(histogram) + lane)[bins[slot * WIDTH + lane] * WIDTH]
    errors[0] = maximum(errors[0], pairs[0] + pairs[0])
    return lane_bits(errors[0] <= best)


@inline
def errors_of_sorted(scores: View, is_positive: View, n_slots: int) -> Lanes:
    total = positives_below = tied_positives = tied_negatives = splat(0)
    last = scores[0]
    for place in range(n_slots):
        tied, last = scores[place] == last, scores[place]
        positives_below = where(tied, positives_below, positives_below + tied_positives)
        tied_positives, tied_negatives = where(tied, tied_positives, 0), where(tied, tied_negatives, 0)
        positive = is_positive[place]
        total += where(positive == 1, tied_negatives, positives_below + positives_below + tied_positives)
        tied_positives += positive
        tied_negatives += 1 - positive
    return total


@helper
def finish(scores: View, board: Board, errors: View, best: int) -> int:
    """Give the lanes that may win their exact errors, and return the new best. This shuffles `scores`."""
    n_slots, tags = len(board.is_positive), lanes(board.tags)
    if not raise_errors(scores, n_slots, board, errors, best):
        return best
    for slot in range(n_slots):
        tags[slot] = board.is_positive[slot]
    sort_tagged(scores, tags, board.network)
    errors[0] = where(errors[0] <= best, errors_of_sorted(scores, tags, n_slots), errors[0])
    for lane in range(WIDTH):
        if flat(errors)[lane] < best:
            best = flat(errors)[lane]
    return best


@kernel
def judge(scores: NDArray, n_seen: int, by_sorting: bool, board: Board, errors: NDArray, best: int) -> None:
    """`raise_errors` for many blocks, from scores[block, slot]; or if all slots are seen, perhaps `finish`."""
    for block in range(len(scores)):
        block_scores, block_errors = lanes(scores) + block * scores.shape[1], lanes(errors) + block
        if lane_bits(block_errors[0] <= best):
            if by_sorting:
                finish(block_scores, board, block_errors, best)
            else:
                raise_errors(block_scores, n_seen, board, block_errors, best)
