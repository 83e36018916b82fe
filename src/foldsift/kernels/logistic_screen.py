"""A float32 fit of logistic regression with a bound on its error, so that it can only flatter a candidate.

All candidates share the chosen features' Hessian. In coordinates that make it the identity, conjugate gradients
need a few products with the design and no Hessian of their own. If the gradient left has length d, and the curvature
is at least m within d / m of the fit, then the optimum lies within d / m too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.blocks import vectors
from foldsift.kernels.jit import inline, kernel
from foldsift.kernels.lanes import (
    Lanes,
    View,
    fabs,
    fma,
    lane_bits,
    lanes,
    maximum,
    minimum,
    splat,
    sqrt,
    to_float32,
    to_float64,
    where,
)
from foldsift.kernels.logistic import RIDGE
from foldsift.kernels.panels import multiply
from foldsift.kernels.special import rough_exp

TOLERANCES = (0.12, 0.005)  # on the gradient, times the root of the number of columns; the second if no bound holds
SHARES_KEPT = (0.7, 0.25, 0.06)  # of the curvature, which a bound tries to prove in turn
ROUNDING = 1e-5  # in the gradient, over the root of the number of rows


class Whitened(NamedTuple):
    """A fold's `Design` in those coordinates, with what holds at its optimum."""

    rows: NDArray
    signs: NDArray
    matrix: NDArray
    weighted: NDArray  # its training rows, times their weights
    columns: NDArray  # its transpose
    margins: NDArray
    misses: NDArray
    weights: NDArray
    leverages: NDArray  # each row's squared length
    stretch: float  # a unit step here changes the coefficients by at most this
    beta_length: float


class Guess(NamedTuple):
    """Room for one block's fit. The candidate's entry of `gradient` and `direction` comes last."""

    x: NDArray
    margins: NDArray
    moves: NDArray
    misses: NDArray
    weights: NDArray
    gradient: NDArray
    old_gradient: NDArray
    direction: NDArray


def guess_for(base: Whitened) -> Guess:
    n_rows, width = 4 * len(base.columns), 4 * len(base.matrix)
    return Guess(*vectors(5, n_rows, dtype=np.float32), *vectors(3, width + 1, dtype=np.float32))


@kernel
def standardise(blocks: NDArray, out: NDArray) -> None:
    """Over all rows. That only makes float32 enough: a fit with an intercept is the same at any shift and scale."""
    n = blocks.shape[1]
    for block in range(len(blocks)):
        x, total, squares = lanes(blocks) + block * n, splat(0.0), splat(0.0)
        for row in range(n):
            total += x[row]
        mean = total / n
        for row in range(n):
            squares = fma(x[row] - mean, x[row] - mean, squares)
        scale = where(squares > 0.0, sqrt(n / squares), 0.0)
        for row in range(n):
            lanes(out)[block * n + row] = to_float32((x[row] - mean) * scale)


@inline
def inner(a: View, b: View, count: int) -> Lanes:
    even = odd = splat(np.float32(0))
    for i in range(0, count - 1, 2):
        even, odd = fma(a[i], b[i], even), fma(a[i + 1], b[i + 1], odd)
    return fma(a[count - 1], b[count - 1], even + odd) if count % 2 else even + odd


@inline
def first_step(values: View, base: Whitened, guess: Guess) -> tuple[Lanes, Lanes, Lanes]:
    """Make the candidate one more such coordinate, and take Newton's step, which moves it alone.

    Returns the step's length, and the weighted lengths of the parts that the chosen features do and do not explain.
    """
    n, n_rows, x, moves = len(base.weights), len(base.rows), lanes(guess.x), lanes(guess.moves)
    shares = lanes(guess.direction)
    for i in range(n_rows):
        x[i] = values[base.rows[i]] * base.signs[i]
    multiply(x, base.weighted, shares)
    multiply(shares, base.columns, moves)
    squares = pull = splat(np.float32(0))
    for i in range(n):
        rest = x[i] - moves[i]
        squares, pull = fma(rest * base.weights[i], rest, squares), fma(rest, base.misses[i], pull)
    scale = 1.0 / sqrt(squares)
    for i in range(n_rows):
        x[i] = (x[i] - moves[i]) * scale
        lanes(guess.margins)[i] = fma(pull * scale, x[i], base.margins[i])
    return fabs(pull * scale), sqrt(inner(shares, shares, base.columns.shape[1])), sqrt(squares)


@inline
def find_gradient(base: Whitened, guess: Guess) -> Lanes:
    """Minus the gradient, and the weights. Returns the gradient's squared length."""
    width, misses, gradient = len(guess.gradient) - 1, lanes(guess.misses), lanes(guess.gradient)
    pull = splat(np.float32(0))
    for i in range(len(base.weights)):
        misses[i] = rough_exp(lanes(guess.margins)[i])
    for i in range(len(base.weights)):
        odds = misses[i]
        misses[i] = 1.0 / (1.0 + odds)
        lanes(guess.weights)[i], pull = odds * misses[i] * misses[i], fma(misses[i], lanes(guess.x)[i], pull)
    multiply(misses, base.matrix, gradient)
    gradient[width] = pull
    return inner(gradient, gradient, width + 1)


@inline
def next_step(is_first: bool, base: Whitened, guess: Guess) -> Lanes:
    """Along the Polak-Ribiere direction, as far as its curvature suggests. Returns the step's length."""
    n, size, moves, weighted = len(base.weights), len(guess.gradient), lanes(guess.moves), lanes(guess.misses)
    gradient, old, direction = lanes(guess.gradient), lanes(guess.old_gradient), lanes(guess.direction)
    gain = (inner(gradient, gradient, size) - inner(gradient, old, size)) / (inner(old, old, size) + 1e-20)
    for j in range(size):
        direction[j] = gradient[j] if is_first else fma(maximum(gain, 0.0), direction[j], gradient[j])
        old[j] = gradient[j]
    multiply(direction, base.columns, moves)
    for i in range(len(base.margins)):
        moves[i] = fma(direction[size - 1], lanes(guess.x)[i], moves[i])
    for i in range(n):
        weighted[i] = moves[i] * lanes(guess.weights)[i]
    length = minimum(inner(gradient, direction, size) / (inner(weighted, moves, n) + 1e-20), 4.0)
    for i in range(len(base.margins)):
        lanes(guess.margins)[i] = fma(length, moves[i], lanes(guess.margins)[i])
    return fabs(length) * sqrt(inner(direction, direction, size))


@inline
def distance_left(gradient: Lanes, base: Whitened, guess: Guess) -> Lanes:
    """How far the optimum can be, or NaN if that cannot be shown.

    A row whose weight may fall below some share of what it was takes at most the shortfall times its leverage from
    that share of the curvature. A weight falls by at most the factor 1 - (the change in its margin).
    """
    x, distance = lanes(guess.x), splat(np.float32(np.nan))
    for share in SHARES_KEPT:
        radius, curvature = gradient * (2 / share), splat(np.float32(share))
        for i in range(len(base.weights)):
            leverage = fma(x[i], x[i], base.leverages[i])
            lowest = lanes(guess.weights)[i] * maximum(1.0 - radius * sqrt(leverage), 0.0)
            curvature += minimum(lowest - np.float32(share) * base.weights[i], 0.0) * leverage
        distance = where((distance == distance) | (curvature <= share / 2), distance, gradient / curvature)
        if lane_bits(distance == distance) == lane_bits(gradient == gradient):
            break
    return distance


@inline
def approach(values: View, base: Whitened, guess: Guess) -> Lanes:
    """Fit a block's candidates. Returns how far the optimum can still be, or NaN."""
    travel, explained, rest = first_step(values, base, guess)
    # The fit leaves the ridge out, and rounding grows as the chosen features explain more of the candidate.
    stretch = fma(explained, base.stretch, base.stretch) / rest + base.stretch
    rounding = (explained / rest + 1.0) * (ROUNDING * len(base.weights) ** 0.5)
    # More turns pay as the alternative, a Hessian for each candidate, gets dearer.
    last = 2 + base.columns.shape[1] // 2
    turn, gradient = 0, sqrt(find_gradient(base, guess))
    for tolerance in TOLERANCES:
        while turn < last and lane_bits(gradient * base.columns.shape[1] ** 0.5 > tolerance):
            travel += next_step(turn == 0, base, guess)
            turn, gradient = turn + 1, sqrt(find_gradient(base, guess))
        ridge = stretch * fma(stretch, travel + 1.0, base.beta_length) * (2 * RIDGE)
        distance = distance_left(gradient + ridge + rounding, base, guess)
        if turn == last or not lane_bits(gradient > 10 * rounding) & ~lane_bits(distance == distance):
            break
    return distance


@kernel
def screen_fold(blocks: NDArray, base: Whitened, guess: Guess, first_slot: int, scores: NDArray) -> None:
    """scores[block, first_slot:]: held-out log-odds that are no worse than the true ones."""
    n, x = len(base.weights), lanes(guess.x)
    for block in range(len(blocks)):
        distance = approach(lanes(blocks) + block * blocks.shape[1], base, guess)
        out = lanes(scores) + (block * scores.shape[1] + first_slot)
        for i in range(n, len(base.rows)):
            margin = fma(distance, sqrt(fma(x[i], x[i], base.leverages[i])), lanes(guess.margins)[i])
            out[i - n] = to_float64(minimum(margin, np.inf) * base.signs[i])
