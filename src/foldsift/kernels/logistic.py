"""Newton's method for WEKA's logistic regression, one added feature a lane.

A design has the intercept and the chosen features, standardised, training rows first. Each row is
multiplied by its label (+1 or -1), so a row times the coefficients is its margin. The candidate's
coefficient comes last.
"""

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.jit import helper, kernel
from foldsift.kernels.lanes import (
    WIDTH,
    Lanes,
    View,
    fabs,
    flat,
    fma,
    lane_bits,
    lanes,
    maximum,
    minimum,
    splat,
    sqrt,
    to_float32,
    where,
)
from foldsift.kernels.linalg import eliminate, factorise, project, row_start, solve
from foldsift.kernels.ranking import PLACE, PLAN_WIDTH, settle, tally
from foldsift.kernels.special import exp_minus, log

RIDGE = 1e-8
MAX_ITERATIONS = 200
ALL_LANES = 2**WIDTH - 1


def scratch_size(n_rows: int, size: int) -> int:
    """The vectors that `fit_fold` needs for `size` coefficients."""
    return 7 * n_rows + size * (size + 1) + 6 * size + 2


@kernel
def standardise(blocks: NDArray, trains: NDArray, moments: NDArray) -> None:
    """moments[fold, block]: the training mean and 1 / SD, which is 0 for a constant feature."""
    n_folds, n = trains.shape
    for block in range(len(blocks)):
        x = lanes(blocks) + block * n
        for fold in range(n_folds):
            count, total, low, high = 0.0, splat(0.0), splat(np.inf), splat(-np.inf)
            for row in range(n):
                if trains[fold, row]:
                    count, total = count + 1, total + x[row]
                    low, high = minimum(low, x[row]), maximum(high, x[row])
            mean, squares = total / count, splat(0.0)
            for row in range(n):
                if trains[fold, row]:
                    squares = fma(x[row] - mean, x[row] - mean, squares)
            out = lanes(moments) + (fold * len(blocks) + block) * 2
            out[0], out[1] = mean, where((high > low) & (squares > 0.0), sqrt((count - 1) / squares), 0.0)


@helper
def weigh(margins: View, x: View, slope: Lanes, n: int, misses: View, weights: View) -> Lanes:
    """Each row's chance of the wrong class and its Newton weight. Returns the summed log loss."""
    loss = splat(0.0)
    for start in range(0, n, 512):  # one logarithm for a run of factors, too few to overflow
        product = splat(1.0)
        for row in range(start, min(start + 512, n)):
            margin = fma(slope, x[row], margins[row])
            # The cap keeps later products clear of subnormal numbers, which are slow.
            odds = exp_minus(minimum(fabs(margin), 100.0))
            likelier = 1.0 / (1.0 + odds)
            misses[row] = where(margin < 0.0, likelier, odds * likelier)
            weights[row] = odds * likelier * likelier
            product, loss = fma(product, odds, product), loss - minimum(margin, 0.0)
        loss += log(product)
    return loss


@helper
def add_candidate(
    columns: View, last: int, n: int, x: View, misses: View, weights: View,
    weighted: View, hessian: View, descent: View,
) -> None:  # fmt: skip
    """The candidate's row of the Hessian, and its entry of minus the gradient."""
    curvature, pull = splat(2 * RIDGE), splat(0.0)
    for row in range(n):
        weighted[row] = weights[row] * x[row]
        curvature, pull = fma(weighted[row], x[row], curvature), fma(misses[row], x[row], pull)
    project(columns, last, n, weighted, hessian + row_start(last))
    hessian[row_start(last) + last], descent[last] = curvature, pull


@helper
def expand(
    design: View, columns: View, products: View, last: int, n: int, x: View, beta: View,
    margins: View, misses: View, weights: View, hessian: View, descent: View,
) -> Lanes:  # fmt: skip
    """The objective at `beta`, with the chosen features' part of its Hessian and descent direction."""
    project(design, n, last, beta, margins)
    objective = weigh(margins, x, beta[last], n, misses, weights)
    project(columns, last, n, misses, descent)
    project(products, row_start(last), n, weights, hessian)
    for i in range(1, last):
        hessian[row_start(i) + i] += 2 * RIDGE
        descent[i] = fma(beta[i], -2 * RIDGE, descent[i])
    for i in range(1, last + 1):
        objective = fma(beta[i] * RIDGE, beta[i], objective)
    return objective


@helper
def gather(source: View, ids: View, size: int, out: View) -> None:
    """Lane w of out[:size] is lane ids[w] % WIDTH of block ids[w] // WIDTH."""
    whole_block = ids[0] % WIDTH == 0
    for lane in range(WIDTH):
        whole_block &= ids[lane] == ids[0] + lane
    if whole_block:
        for i in range(size):
            out[i] = source[ids[0] // WIDTH * size + i]
        return
    for lane in range(WIDTH):
        values = flat(source + ids[lane] // WIDTH * size) + ids[lane] % WIDTH
        for i in range(size):
            flat(out)[i * WIDTH + lane] = values[i * WIDTH]


@helper
def scatter(source: View, ids: View, wanted: int, size: int, out: View) -> None:
    """The inverse of `gather`, for the lanes whose bit is set in `wanted`."""
    for lane in range(WIDTH):
        if wanted >> lane & 1:
            values = flat(out + ids[lane] // WIDTH * size) + ids[lane] % WIDTH
            for i in range(size):
                values[i * WIDTH] = flat(source)[i * WIDTH + lane]


@kernel
def fit_fold(
    blocks: NDArray, moments: NDArray, rows: NDArray, design: NDArray, columns: NDArray, products: NDArray,
    start: NDArray, queue: NDArray, n_queued: int, tolerance: float, caution: float,
    scratch: NDArray, states: NDArray, out: NDArray,
) -> None:  # fmt: skip
    """Fit the queued candidates, from the chosen features' coefficients `start`.

    A lane is done when a step moves no margin by more than `tolerance`. Then out[block] gets its
    held-out margins plus `caution` times an estimate of their remaining error, and
    states[block] starts with its coefficients. Slow lanes go back into the queue, to be packed
    with other slow ones. A lane's arithmetic never depends on its neighbours.
    """
    last, n = columns.shape
    size, n_rows, n_all = last + 1, len(rows), blocks.shape[1]
    by_row, by_column, by_pair = flat(design), flat(columns), flat(products)
    x = lanes(scratch)
    margins = x + n_rows
    misses, weights = margins + n_rows, margins + 2 * n_rows
    first_misses, first_weights = margins + 3 * n_rows, margins + 4 * n_rows
    hessian = margins + 5 * n_rows
    first_hessian = hessian + row_start(size)
    step = first_hessian + row_start(size)
    first_descent, spare, beta = step + size, step + 2 * size, step + 3 * size
    # A lane's state: where it stands, the last point that lowered the objective, that objective, a count.
    accepted, lowest, iterations, state_size = (
        beta + size,
        beta + 2 * size,
        beta + (2 * size + 1),
        2 * size + 2,
    )
    raw = beta + state_size

    # All candidates start at one point, so their first steps share everything but one row.
    for i in range(size):
        beta[i] = start[i] if i < last else 0.0
    for row in range(n):
        x[row] = 0.0
    first_objective = expand(
        by_row, by_column, by_pair, last, n, x, beta, margins, first_misses, first_weights, first_hessian, first_descent
    )  # fmt: skip
    factorise(first_hessian, np.int64(0), last)

    fresh = True
    while n_queued:
        n_slow = 0
        for lane in range(n_queued, n_queued + WIDTH):
            queue[lane] = queue[n_queued - 1]
        for group in range(0, n_queued, WIDTH):
            ids = flat(queue) + group
            in_use = ALL_LANES >> max(0, group + WIDTH - n_queued)
            gather(lanes(moments), ids, np.int64(2), raw)
            mean, scale = raw[0], raw[1]
            gather(lanes(blocks), ids, n_all, raw)
            for row in range(n_rows):
                x[row] = (raw[rows[row]] - mean) * (scale * by_row[row * last])

            if fresh:
                for i in range(last):
                    step[i] = first_descent[i]
                add_candidate(by_column, last, n, x, first_misses, first_weights, margins, first_hessian, step)
                factorise(first_hessian, last, size)
                solve(first_hessian, step, size)
                for i in range(size):
                    accepted[i] = start[i] if i < last else 0.0
                    beta[i] = accepted[i] + step[i]
                lowest[0], iterations[0] = first_objective, 0.0
            else:
                gather(lanes(states), ids, state_size, beta)

            while True:
                objective = expand(
                    by_row, by_column, by_pair, last, n, x, beta, margins, misses, weights, hessian, step
                )
                add_candidate(by_column, last, n, x, misses, weights, margins, hessian, step)
                step[last] = fma(beta[last], -2 * RIDGE, step[last])
                factorise(hessian, np.int64(0), size)
                solve(hessian, step, size)

                project(by_row, n_rows, last, step, margins)
                largest, quartic = splat(0.0), splat(0.0)
                for row in range(n):
                    move = fma(step[last], x[row], margins[row])
                    largest = maximum(largest, move * move)
                    quartic = fma(move * move * weights[row], move * move, quartic)

                better = objective <= fma(lowest[0], 1 + 1e-12, 1e-12)
                done = (better & (largest <= tolerance * tolerance)) | (iterations[0] >= MAX_ITERATIONS)
                lowest[0] = where(better, objective, lowest[0])
                iterations[0] = where(done, iterations[0], iterations[0] + 1.0)
                for i in range(size):
                    onward = where(better, beta[i] + step[i], fma(beta[i] - accepted[i], 0.3, accepted[i]))
                    accepted[i] = where(better, beta[i], accepted[i])
                    beta[i] = where(done, beta[i], onward)

                slow, count = in_use & ~lane_bits(done), 0
                for lane in range(WIDTH):
                    count += slow >> lane & 1
                if count == 0 or (2 * count <= WIDTH and n_queued > WIDTH):
                    break

            for i in range(size):
                beta[i] = where(done, beta[i] + step[i], beta[i])
            project(by_row + n * last, n_rows - n, last, beta, margins)
            for row in range(n, n_rows):
                margins[row - n] = fma(beta[last], x[row], margins[row - n])
                if caution:
                    # What a Newton step leaves is second order in the moves; leverage carries it to this row.
                    for i in range(last):
                        spare[i] = by_row[row * last + i]
                    spare[last] = x[row]
                    margins[row - n] += caution * sqrt(quartic * eliminate(hessian, spare, size))
            scatter(margins, ids, in_use & ~slow, n_rows - n, lanes(out))
            scatter(beta, ids, slow if caution else in_use, state_size, lanes(states))
            for lane in range(WIDTH):
                if slow >> lane & 1:
                    queue[n_slow] = ids[lane]
                    n_slow += 1
        n_queued, fresh = n_slow, False


@kernel
def drop_losers(
    margins: NDArray,
    plan: NDArray,
    misfits: NDArray,
    counts: NDArray,
    errors: NDArray,
    best: int,
    queue: NDArray,
) -> int:
    """Add one fold's held-out margins to each candidate's count, and queue those still in the race."""
    n_queued = 0
    for block in range(len(margins)):
        block_errors = lanes(errors) + block
        if not lane_bits(block_errors[0] == 0):
            continue
        misfit, pairs = lanes(misfits) + block * misfits.shape[1], lanes(counts)[block]
        for i in range(len(plan)):
            visit = flat(plan) + i * PLAN_WIDTH
            misfit[visit[PLACE]] = to_float32(0.0 - lanes(margins)[block * len(plan) + i])
            pairs = tally(pairs, misfit, visit)
        lanes(counts)[block] = pairs
        block_errors[0] = where(pairs <= best // 2, block_errors[0], best + 1)
        for candidate in range(block * WIDTH, (block + 1) * WIDTH):
            queue[n_queued] = candidate
            n_queued += flat(errors)[candidate] == 0
    return n_queued


@kernel
def count_errors(
    margins: NDArray,
    is_positive: NDArray,
    network: NDArray,
    scores: NDArray,
    tags: NDArray,
    errors: NDArray,
    best: int,
) -> int:
    """Exact errors from margins[block, slot]. Returns the new best."""
    n_slots = len(is_positive)
    for block in range(len(margins)):
        for slot in range(n_slots):
            lanes(scores)[slot] = lanes(margins)[block * n_slots + slot] * (2 * is_positive[slot] - 1)
        best = settle(lanes(scores), lanes(tags), is_positive, network, lanes(errors) + block, best)
    return best
