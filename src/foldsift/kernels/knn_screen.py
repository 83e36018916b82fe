"""A float32 pass over five nearest neighbours that can only flatter a candidate, and so only finds losers.

Rounding moves a distance d by at most 1.2e-7 + 4e-7 d. Wherever that could matter, the sample's own class gets
the vote.
"""

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.folds import Folds
from foldsift.kernels.jit import inline, kernel
from foldsift.kernels.knn import STRIDE, Five, Neighbours, admit, fold_range, is_check, weight
from foldsift.kernels.lanes import (
    Lanes,
    View,
    flat,
    float_bits,
    float_from_bits,
    fma,
    lane_bits,
    lanes,
    maximum,
    minimum,
    splat,
    to_float32,
    to_float64,
    where,
)
from foldsift.kernels.ranking import Board, raise_errors
from foldsift.kernels.special import log

FAR = 0x7F800000  # infinity
ODDS_ERROR = 5e-4  # each weight is right to 1.3e-4


@inline
def blurred(distance: Lanes) -> Lanes:
    """A squared distance that may truly be no larger than this one looks no larger than the result."""
    return fma(distance, 1.0001, 4e-9)


@inline
def distance_to(place: int, query: Lanes, x: View, near: Neighbours) -> Lanes:
    """As its bits. They have the same order, and compare faster."""
    gap = query - x[flat(near.rows)[place]]
    return float_bits(fma(gap, gap, flat(near.floors)[place]))


@inline
def may_be_nearer(place: int, than: Lanes, near: Neighbours) -> bool:
    return lane_bits(blurred(float_from_bits(than)) >= flat(near.floors)[place]) != 0


@inline
def nearest_others(query: Lanes, x: View, near: Neighbours, place: int, end: int) -> Five:
    """Of each two, only the nearer is looked at. That seldom misses one of the five, and a miss flatters."""
    far = splat(np.int32(FAR))
    five = (far, far, far, far, far)
    while place + STRIDE <= end and may_be_nearer(place, five[4], near):
        for i in range(place, place + STRIDE // 2):
            five = admit(five, minimum(distance_to(i, query, x, near), distance_to(i + STRIDE // 2, query, x, near)))
        place += STRIDE
    if place + STRIDE > end:
        for i in range(place, end):
            five = admit(five, distance_to(i, query, x, near))
    return five


@inline
def nearest_own(
    query: Lanes, x: View, near: Neighbours, span: tuple[int, int], ceiling: Lanes, seen: View
) -> tuple[Five, int]:
    """As far as they lie below `ceiling`, with the number of distances put in `seen`."""
    far, (first, end) = splat(np.int32(FAR)), span
    five, place = (far, far, far, far, far), first
    while place + STRIDE <= end and may_be_nearer(place, minimum(five[4], ceiling), near):
        for i in range(place, place + STRIDE):
            distance = distance_to(i, query, x, near)
            five, seen[i - first] = admit(five, distance), float_from_bits(distance)
        place += STRIDE
    if place + STRIDE > end:
        for i in range(place, end):
            distance = distance_to(i, query, x, near)
            five, seen[i - first] = admit(five, distance), float_from_bits(distance)
        place = end
    return five, place - first


@inline
def best_odds(own: Five, other: Five, seen: View, n_seen: int, n_train: int, n_features: int) -> Lanes:
    """The most that the odds for a sample's own class can be. `seen` has its distances to that class."""
    support = against = voters = fifth = splat(np.float32(0))
    # Of the j-th nearest of one class and the j-th farthest of the other's five, one is among the five nearest.
    for j in range(5):
        mine, theirs = float_from_bits(own[j]), float_from_bits(other[4 - j])
        distance, is_own = minimum(mine, theirs), mine <= blurred(theirs)
        vote, fifth = weight(distance, n_features), maximum(fifth, distance)
        support, voters = where(is_own, support + vote, support), where(is_own, voters + 1.0, voters)
        against = where(is_own, against, against + vote)
    tied, limit = splat(np.int32(0)), blurred(fifth)
    for i in range(n_seen):
        tied = where(seen[i] <= limit, tied + 1, tied)
    support = fma(to_float32(tied) - voters, weight(fifth, n_features), support)
    return (support + 1 / n_train) / (against + 1 / n_train) * (1 + ODDS_ERROR)


@inline
def flattering_score(slot: int, is_positive: int, scaled: View, folds: Folds, near: Neighbours, seen: View) -> Lanes:
    """As log-odds, which spread the unanimous votes over several bins."""
    n, fold = near.rows.shape[1], folds.fold_of[slot]
    x, start = scaled + fold * n, slot * n
    query, middle, end = x[folds.held_out[slot]], start + folds.n_positive[fold], start + folds.n_train[fold]
    own_span, other_span = ((start, middle), (middle, end)) if is_positive else ((middle, end), (start, middle))
    other = nearest_others(query, x, near, other_span[0], other_span[1])
    own, n_seen = nearest_own(query, x, near, own_span, other[4], seen)
    odds = best_odds(own, other, seen, n_seen, folds.n_train[fold], near.n_features)
    return log(to_float64(odds)) * (2 * is_positive - 1)


@kernel
def screen(
    blocks: NDArray, folds: Folds, near: Neighbours, room: NDArray, board: Board, errors: NDArray, best: int
) -> None:
    """As `knn.race`, with `room` and the floors in float32."""
    (n_folds, n), n_slots = folds.training.shape, len(near.visits)
    scores, scaled = lanes(board.scores), lanes(room) + n
    for block in range(len(blocks)):
        x, block_errors = lanes(blocks) + block * n, lanes(errors) + block
        for fold in range(n_folds):
            low, span = fold_range(x, folds, fold)
            for row in range(n):
                scaled[fold * n + row] = to_float32((x[row] - low) * (1.0 / span))
        for i in range(n_slots):
            scores[i] = flattering_score(near.visits[i], board.is_positive[i], scaled, folds, near, lanes(room))
            if (i + 1 == n_slots or is_check(i + 1, n_slots)) and not raise_errors(
                scores, i + 1, board, block_errors, best
            ):
                break
