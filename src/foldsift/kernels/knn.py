"""Five nearest neighbours weighted by 1 / distance. The estimator and the wrapper share `vote`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.folds import Folds, range_of, training_rows
from foldsift.kernels.jit import inline, kernel
from foldsift.kernels.lanes import Lanes, View, flat, lane_bits, lanes, maximum, minimum, splat, sqrt, where
from foldsift.kernels.ranking import Board, finish, raise_errors

Five = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]
STRIDE, CHECKS = 12, 8  # neighbours between looks at the fifth nearest; looks at the errors in a block


class Neighbours(NamedTuple):
    """For each slot, its fold's positive and then negative training rows, each from the nearest on the chosen features.

    A new feature only adds to those squared distances, the `floors`. So a walk along a class can stop once the floor
    passes every lane's fifth.
    """

    rows: NDArray
    floors: NDArray
    visits: NDArray  # the slots, in the order of the board
    n_features: int  # with the candidate


@inline
def admit(five: Five, distance: Lanes) -> Five:
    """The five smallest distances, in order, after seeing one more."""
    a, b, c, d, e = five
    return (
        minimum(a, distance),
        minimum(b, maximum(a, distance)),
        minimum(c, maximum(b, distance)),
        minimum(d, maximum(c, distance)),
        minimum(e, maximum(d, distance)),
    )


@inline
def weight(distance: Lanes, n_features: int) -> Lanes:
    return 1.0 / (sqrt(distance * (1.0 / n_features)) + 0.001)


@inline
def vote(five: Five, distances: View, n_positive: int, n_seen: int, n_train: int, n_features: int) -> Lanes:
    """P(positive), from squared distances with the positive neighbours' first.

    All rows as near as the fifth vote. Weights are summed by rank, never by row, so the order of
    the rows cannot change a rounding.
    """
    a, b, c, d, e = five
    in_a = in_b = in_c = in_d = in_e = splat(0.0)
    for i in range(n_positive):
        distance = distances[i]
        in_a = where(distance <= a, in_a + 1.0, in_a)
        in_b = where(distance <= b, in_b + 1.0, in_b)
        in_c = where(distance <= c, in_c + 1.0, in_c)
        in_d = where(distance <= d, in_d + 1.0, in_d)
        in_e = where(distance <= e, in_e + 1.0, in_e)
    voters = in_e
    for i in range(n_positive, n_seen):
        voters = where(distances[i] <= e, voters + 1.0, voters)

    w_a, w_b, w_c = weight(a, n_features), weight(b, n_features), weight(c, n_features)
    w_d, w_e = weight(d, n_features), weight(e, n_features)
    positive = w_a * in_a + w_b * (in_b - in_a) + w_c * (in_c - in_b) + w_d * (in_d - in_c) + w_e * (in_e - in_d)
    total = w_a + w_b + w_c + w_d + w_e * (voters - 4.0)
    return (positive + 1.0 / n_train) / (total + 2.0 / n_train)


@kernel
def probabilities(queries: NDArray, train: NDArray, n_positive: int, scratch: NDArray, out: NDArray) -> None:
    """One query a lane: queries[block, feature] against train[row, feature], positives first."""
    n_train, n_features = train.shape
    distances = lanes(scratch)
    for block in range(len(queries)):
        query = lanes(queries) + block * n_features
        for row in range(n_train):
            distances[row] = 0.0
        for start in range(0, n_features, 128):  # so that the queries stay in the first cache
            for row in range(n_train):
                total, values = distances[row], flat(train) + row * n_features
                for feature in range(start, min(start + 128, n_features)):
                    gap = query[feature] - values[feature]
                    total += gap * gap
                distances[row] = total
        far = splat(np.inf)
        five = (far, far, far, far, far)
        for row in range(n_train):
            five = admit(five, distances[row])
        lanes(out)[block] = vote(five, distances, n_positive, n_train, n_train, n_features)


@inline
def fold_range(x: View, folds: Folds, fold: int) -> tuple[Lanes, Lanes]:
    """The lowest training value, and the span. A constant's is infinite, so that it scales to zero."""
    low, high = range_of(x, training_rows(folds, fold), folds.n_train[fold])
    return low, where(high > low, high - low, np.inf)


@inline
def is_check(n_seen: int, n_slots: int) -> bool:
    """Few candidates can be out before half of their slots are seen."""
    return n_slots <= 2 * n_seen < 2 * n_slots - 8 and n_seen % max(n_slots // CHECKS, 8) == 0


@inline
def slot_probability(slot: int, scaled: View, folds: Folds, near: Neighbours, racing: int, seen: View) -> Lanes:
    """Exact in the lanes that are racing."""
    n, fold, far = near.rows.shape[1], folds.fold_of[slot], splat(np.inf)
    x, rows, floors = scaled + fold * n, flat(near.rows) + slot * n, flat(near.floors) + slot * n
    query, five, n_seen, n_positive = x[folds.held_out[slot]], (far, far, far, far, far), 0, 0
    for first, end in ((np.int64(0), folds.n_positive[fold]), (folds.n_positive[fold], folds.n_train[fold])):
        n_positive = n_seen
        for start in range(first, end, STRIDE):
            if not lane_bits(five[4] >= floors[start]) & racing:
                break
            for rank in range(start, min(start + STRIDE, end)):
                gap = query - x[rows[rank]]
                seen[n_seen] = floors[rank] + gap * gap
                five, n_seen = admit(five, seen[n_seen]), n_seen + 1
    return vote(five, seen, n_positive, n_seen, folds.n_train[fold], near.n_features)


@kernel
def race(
    blocks: NDArray, folds: Folds, near: Neighbours, room: NDArray, board: Board, errors: NDArray, best: int
) -> None:
    """Score each feature added to the chosen ones. `room` has a vector for each row, in each fold and once more."""
    (n_folds, n), n_slots = folds.training.shape, len(near.visits)
    scores, scaled = lanes(board.scores), lanes(room) + n
    for block in range(len(blocks)):
        x, block_errors = lanes(blocks) + block * n, lanes(errors) + block
        for fold in range(n_folds):
            low, span = fold_range(x, folds, fold)
            for row in range(n):
                scaled[fold * n + row] = (x[row] - low) / span
        racing, i = lane_bits(block_errors[0] <= best), 0
        while racing and i < n_slots:
            scores[i], i = slot_probability(near.visits[i], scaled, folds, near, racing, lanes(room)), i + 1
            if is_check(i, n_slots):
                racing = raise_errors(scores, i, board, block_errors, best)
        if racing:
            best = finish(scores, board, block_errors, best)
