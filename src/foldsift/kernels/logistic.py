"""Newton's method for WEKA's logistic regression, one added feature a lane. No lane depends on its neighbours.

Features are scaled by their training SD and start at their training minimum, so that sparse ones stay sparse. Each
row is multiplied by its label (+1 or -1), so a row times the coefficients is its margin.
"""

from typing import NamedTuple

from numpy.typing import NDArray

from foldsift.kernels.blocks import vectors
from foldsift.kernels.folds import range_of
from foldsift.kernels.jit import helper, inline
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
    where,
)
from foldsift.kernels.linalg import inverse_form, solve
from foldsift.kernels.panels import Sparse, accumulate, multiply_sparse
from foldsift.kernels.special import exp_minus, log

RIDGE = 1e-8


class Accuracy(NamedTuple):
    tolerance: float  # a fit is done when a step moves no margin by more
    caution: float  # held-out margins are raised by this times an estimate of their error
    most_steps: int = 200


class Design(NamedTuple):
    """One fold's fit on the chosen features, sparsest first, and then the intercept."""

    rows: NDArray  # the training rows, then the held-out ones
    signs: NDArray
    columns: Sparse  # of the training rows
    products: Sparse  # of those columns in pairs, along the upper triangle
    held_out: NDArray  # [row, column]
    beta: NDArray


class Fit(NamedTuple):
    """Room for one block's fit. The candidate's coefficient comes last."""

    x: NDArray
    margins: NDArray
    moves: NDArray
    misses: NDArray  # each training row's chance of the wrong class
    weights: NDArray
    hessian: NDArray  # of the chosen features, as `products` has them
    system: NDArray
    beta: NDArray
    step: NDArray
    spare: NDArray


def fit_for(design: Design) -> Fit:
    size, n_train = len(design.beta) + 1, design.columns.rows.shape[1]
    margins, moves, misses, weights = vectors(4, n_train)
    beta, step, spare = by_column = vectors(3, size + 3)  # with room for a whole last panel
    by_column[:] = 0
    hessian, system = vectors(4 * len(design.products.counts)), vectors(size, size + 1)
    return Fit(vectors(len(design.rows)), margins, moves, misses, weights, hessian, system, beta, step, spare)


@helper
def load(values: View, design: Design, x: View) -> None:
    """The candidate's column of the design."""
    rows, n = flat(design.rows), len(design.rows) - len(design.held_out)
    low, total, squares = range_of(values, rows, n)[0], splat(0.0), splat(0.0)
    for i in range(n):
        gap = values[rows[i]] - low
        total, squares = total + gap, fma(gap, gap, squares)
    variance = (squares - total * total / n) / (n - 1)
    scale = where(variance > 0.0, 1.0 / sqrt(variance), 0.0)
    for i in range(len(design.rows)):
        x[i] = (values[rows[i]] - low) * (scale * design.signs[i])


@inline
def apply(beta: View, design: Design, fit: Fit, out: View) -> None:
    """The training rows times `beta`."""
    slope = beta[len(design.beta)]
    for i in range(len(fit.margins)):
        out[i] = slope * lanes(fit.x)[i]
    accumulate(design.columns, beta, out)


@helper
def weigh(length: Lanes, fit: Fit) -> Lanes:
    """The objective, this far along the step. It leaves the misses and the weights that hold there."""
    objective, n, size = splat(0.0), len(fit.margins), len(fit.system)
    misses, weights = lanes(fit.misses), lanes(fit.weights)
    for j in range(size):
        coefficient = fma(length, lanes(fit.step)[j], lanes(fit.beta)[j])
        objective = fma(coefficient * (RIDGE * (j != size - 2)), coefficient, objective)
    # In short loops, the CPU can overlap more rows. The cap keeps products clear of subnormal numbers, which are slow.
    for i in range(n):
        misses[i] = fma(length, lanes(fit.moves)[i], lanes(fit.margins)[i])
        weights[i], objective = minimum(fabs(misses[i]), 100.0), objective - minimum(misses[i], 0.0)
    for i in range(n):
        weights[i] = exp_minus(weights[i])
    for start in range(0, n, 512):  # one logarithm for a run of factors, too few to overflow
        product = splat(1.0)
        for i in range(start, min(start + 512, n)):
            odds, likelier = weights[i], 1.0 / (1.0 + weights[i])
            misses[i], weights[i] = where(misses[i] < 0.0, likelier, odds * likelier), odds * likelier * likelier
            product = fma(product, odds, product)
        objective += log(product)
    return objective


@inline
def fill_system(at: Fit, design: Design, fit: Fit) -> None:
    """The Hessian and minus the gradient, from the misses, weights and chosen features' Hessian of `at`."""
    last, stride, system, x = len(design.beta), fit.system.shape[1], lanes(fit.system), lanes(fit.x)
    weighted, curvature, pull = lanes(fit.moves), splat(0.0), splat(0.0)
    for i in range(len(fit.margins)):
        weighted[i] = lanes(at.weights)[i] * x[i]
        curvature, pull = fma(weighted[i], x[i], curvature), fma(lanes(at.misses)[i], x[i], pull)
    across, pulls, pair = lanes(fit.spare), lanes(fit.step), lanes(at.hessian)
    multiply_sparse(weighted, design.columns, across)
    multiply_sparse(lanes(at.misses), design.columns, pulls)
    across[last], pulls[last] = curvature, pull
    for j in range(last + 1):
        row, ridge = system + j * stride, 2 * RIDGE * (j != last - 1)
        for column in range(j, last):
            row[column], pair = pair[0], pair + 1
        row[last], row[last + 1] = across[j], fma(lanes(fit.beta)[j], -ridge, pulls[j])
        row[j] += ridge


@helper
def newton_step(at: Fit, design: Design, fit: Fit) -> Lanes:
    """Fill `step` and `moves`. Returns the largest move."""
    fill_system(at, design, fit)
    solve(lanes(fit.system), len(fit.system), fit.system.shape[1], lanes(fit.step))
    apply(lanes(fit.step), design, fit, lanes(fit.moves))
    largest = splat(0.0)
    for i in range(len(fit.moves)):
        largest = maximum(largest, fabs(lanes(fit.moves)[i]))
    return largest


@inline
def advance(length: Lanes, fit: Fit) -> None:
    for j in range(len(fit.system)):
        lanes(fit.beta)[j] = fma(length, lanes(fit.step)[j], lanes(fit.beta)[j])


@helper
def descend(length: Lanes, objective: Lanes, fit: Fit) -> Lanes:
    """Take this much of the step, or less where the objective would rise. Returns the new objective."""
    allowed = fma(objective, 1 + 1e-12, 1e-12)
    while True:
        reached = weigh(length, fit)
        is_too_far = (reached > allowed) & (length > 1e-30)
        if not lane_bits(is_too_far):
            break
        length = where(is_too_far, length * 0.3, length)
    advance(length, fit)
    for i in range(len(fit.margins)):
        lanes(fit.margins)[i] = fma(length, lanes(fit.moves)[i], lanes(fit.margins)[i])
    return reached


@helper
def settle_at_beta(design: Design, fit: Fit) -> Lanes:
    """The margins, misses and weights at `beta`, and the chosen features' Hessian. Returns the objective."""
    apply(lanes(fit.beta), design, fit, lanes(fit.margins))
    for i in range(len(fit.moves)):
        lanes(fit.moves)[i] = 0.0
    objective = weigh(splat(0.0), fit)
    multiply_sparse(lanes(fit.weights), design.products, lanes(fit.hessian))
    return objective


@inline
def count_lanes(bits: int) -> int:
    count = 0
    for lane in range(WIDTH):
        count += bits >> lane & 1
    return count


@helper
def optimise(at: Fit, objective: Lanes, design: Design, accuracy: Accuracy, most_left: int, fit: Fit) -> int:
    """Go on from `at` until at most so many lanes are unfinished, and return their bits.

    A lane that is done waits, and takes its last step last.
    """
    is_far = newton_step(at, design, fit) > accuracy.tolerance
    for turn in range(accuracy.most_steps):
        if count_lanes(lane_bits(is_far)) <= (most_left if turn else 0):
            break
        objective = descend(where(is_far, splat(1.0), 0.0), objective, fit)
        multiply_sparse(lanes(fit.weights), design.products, lanes(fit.hessian))
        is_far = newton_step(fit, design, fit) > accuracy.tolerance
    advance(where(is_far, splat(0.0), 1.0), fit)
    return lane_bits(is_far)


@helper
def score_held_out(caution: float, design: Design, fit: Fit, out: View) -> None:
    """What a Newton step leaves is of second order in its moves, and a row's leverage carries that to the row."""
    n, last, row, doubt = len(fit.margins), len(design.beta), lanes(fit.spare), splat(0.0)
    for i in range(n):
        square = lanes(fit.moves)[i] * lanes(fit.moves)[i] * caution
        doubt = fma(square * lanes(fit.weights)[i], square, doubt)
    for i in range(len(design.held_out)):
        margin = splat(0.0)
        for j in range(last + 1):
            row[j] = splat(design.held_out[i, j]) if j < last else lanes(fit.x)[n + i]
            margin = fma(lanes(fit.beta)[j], row[j], margin)
        if caution:
            margin += sqrt(doubt * inverse_form(lanes(fit.system), last + 1, fit.system.shape[1], row))
        out[i] = margin * design.signs[n + i]
