"""WEKA's naive Bayes, one feature a lane. The estimator and the wrapper both run on these.

Values are kept in grid steps above the training minimum. Those are small integers, so their sums
are exact and do not depend on the order of the rows.
"""

import math

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.jit import inline, kernel
from foldsift.kernels.lanes import (
    Lanes,
    flat,
    lane_bits,
    lanes,
    maximum,
    minimum,
    rint,
    splat,
    sqrt,
    to_float32,
    where,
)
from foldsift.kernels.ranking import PLACE, PLAN_WIDTH, SLOT, settle, sort_tagged, tally
from foldsift.kernels.special import erfc_of_magnitude, log

# A feature's model. MEAN and SD are the negative class's; the positive's follow two places on.
STEP, ORIGIN, MEAN, SD, MODEL_SIZE = 0, 1, 2, 3, 6
FOLDS_IN_A_TAG = 60
SQRT_HALF = math.sqrt(0.5)


@kernel
def fit_models(
    blocks: NDArray,
    y: NDArray,
    trains: NDArray,
    network: NDArray,
    values: NDArray,
    tags: NDArray,
    models: NDArray,
) -> None:
    """Fill models[block, fold], given whether trains[fold, row]. `values` and `tags` are scratch."""
    n_folds, n = trains.shape
    ordered, folds_of = lanes(values), lanes(tags)
    for block in range(len(blocks)):
        x = lanes(blocks) + block * n
        for fold in range(n_folds):
            in_fold = flat(trains) + fold * n
            if fold % FOLDS_IN_A_TAG == 0:
                for row in range(n):
                    tag = np.int64(0)
                    for later in range(min(FOLDS_IN_A_TAG, n_folds - fold)):
                        tag |= np.int64(in_fold[later * n + row]) << later
                    ordered[row], folds_of[row] = x[row], tag
                sort_tagged(ordered, folds_of, network)

            bit = 1 << fold % FOLDS_IN_A_TAG
            low, high, gaps = splat(np.inf), splat(-np.inf), splat(-1.0)
            for place in range(n):
                value = where((folds_of[place] & bit) != 0, ordered[place], -np.inf)
                gaps = where(value > high, gaps + 1.0, gaps)
                low = where(value > -np.inf, minimum(low, value), low)
                high = maximum(high, value)
            step = where(gaps > 0.0, (high - low) / gaps, 0.01)
            origin = rint(low / step)

            model = lanes(models) + (block * n_folds + fold) * MODEL_SIZE
            model[STEP], model[ORIGIN] = step, origin
            for label in range(2):
                count, total, squares = 0.0, splat(0.0), splat(0.0)
                for row in range(n):
                    if in_fold[row] & (y[row] == label):
                        steps = rint(x[row] / step) - origin
                        count, total, squares = count + 1, total + steps, squares + steps * steps
                model[MEAN + 2 * label] = total / count
                model[SD + 2 * label] = maximum(sqrt(squares * count - total * total) / count, 1 / 6)


@inline
def normal_cdf(scaled: Lanes) -> Lanes:
    tail = 0.5 * erfc_of_magnitude(scaled)
    return where(scaled > 0.0, 1.0 - tail, tail)


@kernel
def log_ratios(blocks: NDArray, models: NDArray, rows: NDArray, folds: NDArray, terms: NDArray) -> None:
    """terms[block, slot]: the log likelihood ratio of row rows[slot] under the model of folds[slot]."""
    n, n_folds, n_slots = blocks.shape[1], models.shape[1], len(rows)
    for block in range(len(blocks)):
        x, out = lanes(blocks) + block * n, lanes(terms) + block * n_slots
        for label in range(2):
            for slot in range(n_slots):
                model = lanes(models) + (block * n_folds + folds[slot]) * MODEL_SIZE
                gap = rint(x[rows[slot]] / model[STEP]) - model[ORIGIN] - model[MEAN + 2 * label]
                scale = SQRT_HALF / model[SD + 2 * label]
                # Far above the mean this cancels to zero, as WEKA's does; its picks depend on that.
                mass = normal_cdf((gap + 0.5) * scale) - normal_cdf((gap - 0.5) * scale)
                mass = maximum(mass, maximum(1e-75 * model[STEP], 1e-290))
                out[slot] = mass / out[slot] if label else mass
        for slot in range(n_slots):
            out[slot] = log(out[slot])


@kernel
def race(
    terms: NDArray, base: NDArray, is_positive: NDArray, plan: NDArray, network: NDArray,
    scores: NDArray, misfits: NDArray, tags: NDArray, errors: NDArray, best: int,
) -> None:  # fmt: skip
    """Score `base` plus each feature's terms. Blocks that cannot reach `best` are dropped early."""
    n_slots = len(base)
    score, misfit = lanes(scores), lanes(misfits)
    for block in range(len(terms)):
        term, block_errors = lanes(terms) + block * n_slots, lanes(errors) + block
        racing, pairs = lane_bits(block_errors[0] == 0), splat(np.int32(0))
        for i in range(n_slots):
            visit = flat(plan) + i * PLAN_WIDTH
            slot = visit[SLOT]
            score[slot] = base[slot] + term[slot]
            misfit[visit[PLACE]] = to_float32(score[slot]) * (1 - 2 * is_positive[slot])
            pairs = tally(pairs, misfit, visit)
            racing &= lane_bits(pairs <= best // 2)
            if not racing:
                block_errors[0] = best + 1
                break
        if racing:
            best = settle(score, lanes(tags), is_positive, network, block_errors, best)
