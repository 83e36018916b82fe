"""Logistic regression on one fold for a queue of candidates, which differ widely in the steps that they need."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.blocks import gather, scatter, vectors
from foldsift.kernels.jit import helper, inline, kernel
from foldsift.kernels.lanes import WIDTH, Lanes, View, flat, lanes
from foldsift.kernels.logistic import (
    Accuracy,
    Design,
    Fit,
    count_lanes,
    load,
    optimise,
    score_held_out,
    settle_at_beta,
)


class Queue(NamedTuple):
    blocks: NDArray
    waiting: NDArray  # columns of the blocks, and then room for a block more
    betas: NDArray  # [block]: where the unfinished ones stand
    scores: NDArray  # [block, slot]
    first_slot: int
    room: NDArray


def queue_for(blocks: NDArray, columns: NDArray, design: Design, scores: NDArray, first_slot: int) -> Queue:
    waiting, betas = np.concatenate([columns, [0] * WIDTH]), np.empty((len(blocks), len(design.beta) + 1, WIDTH))
    return Queue(blocks, waiting, betas, scores, first_slot, vectors(max(blocks.shape[1], len(design.held_out))))


@inline
def prepare_start(design: Design, start: Fit) -> Lanes:
    """All candidates start from the chosen features' fit, and share its Hessian. Returns the objective there."""
    for j in range(len(design.beta)):
        lanes(start.beta)[j] = design.beta[j]
    for i in range(len(start.margins)):
        lanes(start.x)[i] = 0.0
    return settle_at_beta(design, start)


@inline
def restart(start: Fit, fit: Fit) -> None:
    for j in range(len(fit.system)):
        lanes(fit.beta)[j] = lanes(start.beta)[j]
    for i in range(len(fit.margins)):
        lanes(fit.margins)[i], lanes(fit.weights)[i] = lanes(start.margins)[i], lanes(start.weights)[i]


@helper
def put_away(columns: View, left: int, design: Design, caution: float, fit: Fit, queue: Queue) -> None:
    score_held_out(caution, design, fit, lanes(queue.room))
    scatter(lanes(queue.room), len(design.held_out), columns, queue.scores, queue.first_slot)
    if left:
        scatter(lanes(fit.beta), len(fit.system), columns, queue.betas, np.int64(0))


@kernel
def fit_queue(queue: Queue, design: Design, accuracy: Accuracy, start: Fit, fit: Fit) -> bool:
    """Fill in the held-out log-odds. The last block's fit stays in `fit`. Returns whether all converged.

    Once half a block is done, its slow lanes go back into the queue, to be packed with other slow ones. That changes
    their rounding, so only a rough fit does it.
    """
    first_objective, waiting = prepare_start(design, start), flat(queue.waiting)
    count, is_fresh, converged = len(queue.waiting) - WIDTH, True, True
    while count:
        n_slow, most_left = 0, WIDTH // 2 if count > WIDTH and accuracy.caution else 0
        for lane in range(WIDTH):
            waiting[count + lane] = waiting[count - 1]
        for first in range(0, count, WIDTH):
            gather(queue.blocks, waiting + first, lanes(queue.room))
            load(lanes(queue.room), design, lanes(fit.x))
            if is_fresh:
                restart(start, fit)
                left = optimise(start, first_objective, design, accuracy, most_left, fit)
            else:
                gather(queue.betas, waiting + first, lanes(fit.beta))
                left = optimise(fit, settle_at_beta(design, fit), design, accuracy, most_left, fit)
            put_away(waiting + first, left, design, accuracy.caution, fit, queue)
            if count_lanes(left) > most_left:
                converged, left = False, 0
            for lane in range(min(WIDTH, count - first)):
                waiting[n_slow], n_slow = waiting[first + lane], n_slow + (left >> lane & 1)
        count, is_fresh = n_slow, False
    return converged
