"""Five nearest neighbours weighted by 1 / distance. The estimator and the wrapper share `vote`."""

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.jit import inline, kernel
from foldsift.kernels.lanes import (
    Lanes,
    View,
    flat,
    lane_bits,
    lanes,
    maximum,
    minimum,
    splat,
    sqrt,
    to_float32,
    where,
)
from foldsift.kernels.ranking import PLACE, PLAN_WIDTH, SLOT, settle, tally

Five = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]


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

    share = 1.0 / n_features
    w_a, w_b = 1.0 / (sqrt(a * share) + 0.001), 1.0 / (sqrt(b * share) + 0.001)
    w_c, w_d = 1.0 / (sqrt(c * share) + 0.001), 1.0 / (sqrt(d * share) + 0.001)
    w_e = 1.0 / (sqrt(e * share) + 0.001)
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


@kernel
def race(
    blocks: NDArray, y: NDArray, trains: NDArray, rows: NDArray, folds: NDArray, n_train: NDArray,
    neighbours: NDArray, base: NDArray, n_features: int, scratch: NDArray,
    is_positive: NDArray, plan: NDArray, network: NDArray,
    scores: NDArray, misfits: NDArray, tags: NDArray, errors: NDArray, best: int,
) -> None:  # fmt: skip
    """Score each feature added to the chosen ones. Blocks that cannot reach `best` are dropped early.

    neighbours[slot] lists the training rows by base[slot], their squared distance on the chosen
    features. A new feature only adds to that, so the walk stops once it passes every lane's fifth.
    """
    n_folds, n = trains.shape
    score, misfit, seen = lanes(scores), lanes(misfits), lanes(scratch) + n
    all_scaled, labels, far = seen + n, flat(y), splat(np.inf)
    for block in range(len(blocks)):
        x, block_errors = lanes(blocks) + block * n, lanes(errors) + block
        for fold in range(n_folds):
            low, high = far, 0.0 - far
            for row in range(n):
                if trains[fold, row]:
                    low, high = minimum(low, x[row]), maximum(high, x[row])
            span = where(high > low, high - low, far)
            for row in range(n):
                all_scaled[fold * n + row] = (x[row] - low) / span

        racing, pairs = lane_bits(block_errors[0] == 0), splat(np.int32(0))
        for i in range(len(rows)):
            visit = flat(plan) + i * PLAN_WIDTH
            slot = visit[SLOT]
            scaled, n_rows = all_scaled + folds[slot] * n, n_train[folds[slot]]
            neighbour, floor = flat(neighbours) + slot * n, flat(base) + slot * n
            query, five = scaled[rows[slot]], (far, far, far, far, far)
            # Positives are stored downwards from `seen` and negatives upwards, which keeps them apart.
            positives = negatives = 0
            for start in range(0, n_rows, 8):
                if not lane_bits(five[4] >= floor[start]) & racing:
                    break
                for rank in range(start, min(start + 8, n_rows)):
                    gap, label = query - scaled[neighbour[rank]], labels[neighbour[rank]]
                    distance = floor[rank] + gap * gap
                    five = admit(five, distance)
                    positives += label
                    seen[-positives if label else negatives] = distance
                    negatives += 1 - label
            score[slot] = vote(five, seen + -positives, positives, positives + negatives, n_rows, n_features)
            misfit[visit[PLACE]] = to_float32(score[slot]) * (1 - 2 * is_positive[slot])
            pairs = tally(pairs, misfit, visit)
            racing &= lane_bits(pairs <= best // 2)
            if not racing:
                block_errors[0] = best + 1
                break
        if racing:
            # The walks stopped serving the lanes that are out, so their scores are not exact.
            block_errors[0] = where(pairs <= best // 2, block_errors[0], best + 1)
            best = settle(score, lanes(tags), is_positive, network, block_errors, best)
