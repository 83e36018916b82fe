"""WEKA's naive Bayes, one feature a lane. The estimator and the wrapper both run on these.

Values are kept in grid steps above the training minimum. Those are small integers, so their sums
are exact and do not depend on the order of the rows.
"""

import math

from numpy.typing import NDArray

from foldsift.kernels.distinct import FOLDS_AT_ONCE, Tally, count_distinct, mark_firsts
from foldsift.kernels.folds import Folds, range_of, training_rows
from foldsift.kernels.jit import helper, inline, kernel
from foldsift.kernels.lanes import Lanes, View, fabs, fma, lane_bits, lanes, maximum, rint, splat, sqrt, where
from foldsift.kernels.ranking import Board, finish
from foldsift.kernels.special import erfc_of_magnitude, log

# A feature's model. MEAN and SD are the negative class's; the positive's follow two places on.
STEP, ORIGIN, MEAN, SD, MODEL_SIZE = 0, 1, 2, 3, 6
SQRT_HALF, PEAK = math.sqrt(0.5), 1 / math.sqrt(2 * math.pi)

# A cell's mass is the density at its middle times the mean of cosh(z u t) exp(-(u t)^2 / 2) over t from 0 to 1,
# where u is half its width. SERIES[j][i] multiplies (z u)^2j u^2i. Within these limits, 1e-14 is left out.
LEAST_SD, MOST_SDS = 2.0, 5.0
SERIES = tuple(
    tuple((-0.5) ** i / (math.factorial(i) * math.factorial(2 * j) * (2 * i + 2 * j + 1)) for i in range(6, -1, -1))
    for j in range(8, -1, -1)
)
N_TERMS = len(SERIES)


@inline
def fit_class(x: View, rows: View, count: int, model: View, label: int) -> None:
    total, squares, step, origin = splat(0.0), splat(0.0), model[STEP], model[ORIGIN]
    for i in range(count):
        steps = rint(x[rows[i]] / step) - origin
        total, squares = total + steps, squares + steps * steps
    model[MEAN + 2 * label] = total / count
    model[SD + 2 * label] = maximum(sqrt(squares * count - total * total) / count, 1 / 6)


@kernel
def fit_models(blocks: NDArray, folds: Folds, tally: Tally, models: NDArray) -> None:
    """Fill models[block, fold]."""
    n_folds, n = folds.training.shape
    for block in range(len(blocks)):
        x = lanes(blocks) + block * n
        for fold in range(n_folds):
            if fold % FOLDS_AT_ONCE == 0:
                mark_firsts(x, fold, tally)
            rows, n_positive, n_train = training_rows(folds, fold), folds.n_positive[fold], folds.n_train[fold]
            (low, high), gaps = range_of(x, rows, n_train), count_distinct(fold, tally) - 1.0
            model = lanes(models) + (block * n_folds + fold) * MODEL_SIZE
            model[STEP] = where(gaps > 0.0, (high - low) / gaps, 0.01)
            model[ORIGIN] = rint(low / model[STEP])
            fit_class(x, rows, n_positive, model, 1)
            fit_class(x, rows + n_positive, n_train - n_positive, model, 0)


@inline
def normal_cdf(scaled: Lanes) -> Lanes:
    tail = 0.5 * erfc_of_magnitude(scaled)
    return where(scaled > 0.0, 1.0 - tail, tail)


@helper
def cell_mass(gap: Lanes, sd: Lanes, step: Lanes) -> Lanes:
    """Far above the mean this cancels to zero, as WEKA's does; its picks depend on that."""
    scale = SQRT_HALF / sd
    mass = normal_cdf((gap + 0.5) * scale) - normal_cdf((gap - 0.5) * scale)
    return maximum(mass, maximum(1e-75 * step, 1e-290))


@inline
def expand(sd: Lanes, series: View) -> None:
    """The series for this SD, in powers of (z u)^2."""
    for j in range(N_TERMS):
        coefficient = splat(0.0)
        for part in SERIES[j]:
            coefficient = fma(coefficient, 0.25 / (sd * sd), part)
        series[j] = coefficient * (PEAK / sd)


@helper
def likelihoods(cells: View, count: int, model: View, label: int, out: View) -> None:
    """Each cell's mass, as out[2 i] * exp(-out[2 i + 1]). The series spares two erfc and an exp wherever it holds."""
    mean, sd, series = model[MEAN + 2 * label], model[SD + 2 * label], out + 2 * count
    expand(sd, series)
    inverse = 1.0 / sd
    reach = where((sd >= LEAST_SD) & (model[STEP] < 1e50), sd * MOST_SDS, -1.0)
    lowest = cell_mass(0.0 - mean, sd, model[STEP])  # in sparse data, most values are in this cell
    for i in range(count):
        gap = cells[i] - mean
        exponent, is_near = (gap * inverse) * (gap * inverse) * 0.5, fabs(gap) <= reach
        factor, power = series[0], exponent * (inverse * inverse * 0.5)
        for j in range(1, N_TERMS):
            factor = fma(factor, power, series[j])
        needs_erfc = lane_bits((fabs(gap) > reach) & (cells[i] != 0.0))
        mass = cell_mass(gap, sd, model[STEP]) if needs_erfc else lowest
        out[2 * i], out[2 * i + 1] = where(is_near, factor, mass), where(is_near, exponent, 0.0)


def room_for_ratios(n_slots: int) -> int:
    return 4 * n_slots + N_TERMS


@kernel
def log_ratios(blocks: NDArray, models: NDArray, folds: Folds, room: NDArray, terms: NDArray) -> None:
    """terms[block, slot]: the log likelihood ratio of the slot's row, under its fold's model."""
    n, n_folds, n_slots = blocks.shape[1], models.shape[1], len(folds.held_out)
    for block in range(len(blocks)):
        for fold in range(n_folds):
            start, count = folds.starts[fold], folds.starts[fold + 1] - folds.starts[fold]
            x, model = lanes(blocks) + block * n, lanes(models) + (block * n_folds + fold) * MODEL_SIZE
            out, negative, positive = lanes(terms) + (block * n_slots + start), lanes(room), lanes(room) + 2 * count
            for i in range(count):
                out[i] = rint(x[folds.held_out[start + i]] / model[STEP]) - model[ORIGIN]
            for label in range(2):
                likelihoods(out, count, model, label, negative + 2 * count * label)
            for i in range(count):
                out[i] = log(positive[2 * i] / negative[2 * i]) + (negative[2 * i + 1] - positive[2 * i + 1])


@kernel
def race(terms: NDArray, base: NDArray, board: Board, errors: NDArray, best: int) -> None:
    """Score `base` plus each feature's terms."""
    scores = lanes(board.scores)
    for block in range(len(terms)):
        term = lanes(terms) + block * len(base)
        for slot in range(len(base)):
            scores[slot] = base[slot] + term[slot]
        best = finish(scores, board, lanes(errors) + block, best)
