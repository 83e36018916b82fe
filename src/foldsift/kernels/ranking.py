"""Counting misordered (positive, negative) pairs, one candidate a lane.

"Errors" are twice the misordered pairs plus the tied ones: an integer, so equal AUCs are equal.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.jit import helper, inline
from foldsift.kernels.lanes import WIDTH, Lanes, View, flat, maximum, minimum, splat, where

# The columns of a visiting plan, which has a row for each held-out score.
SLOT, PLACE, RIVALS_FROM, RIVALS_TO, PLAN_WIDTH = 0, 1, 2, 3, 4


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


@helper
def settle(scores: View, tags: View, is_positive: NDArray, network: NDArray, errors: View, best: int) -> int:
    """Count a block's errors exactly, and return the new best. `scores` is left sorted.

    On entry errors[lane] is 0 for the lanes in the race; the others keep their value.
    """
    for slot in range(len(is_positive)):
        tags[slot] = is_positive[slot]
    sort_tagged(scores, tags, network)
    total = positives_below = tied_positives = tied_negatives = splat(0)
    last = scores[0]
    for place in range(len(is_positive)):
        tied, last = scores[place] == last, scores[place]
        positives_below = where(tied, positives_below, positives_below + tied_positives)
        tied_positives, tied_negatives = where(tied, tied_positives, 0), where(tied, tied_negatives, 0)
        positive = tags[place]
        total += where(positive == 1, tied_negatives, positives_below + positives_below + tied_positives)
        tied_positives += positive
        tied_negatives += 1 - positive
    errors[0] = where(errors[0] == 0, total, errors[0])
    for lane in range(WIDTH):
        if flat(errors)[lane] < best:
            best = flat(errors)[lane]
    return best


@inline
def tally(pairs: Lanes, misfit: View, visit: View) -> Lanes:
    """Add the visited sample's misordered pairs with the other class's samples seen so far.

    A misfit is a negative's score, or minus a positive's, in float32. Rounding keeps order, so a
    pair counted here is misordered in float64 too: the count is a safe lower bound.
    """
    limit, rival, end = 0.0 - misfit[visit[PLACE]], visit[RIVALS_FROM], visit[RIVALS_TO]
    second = third = fourth = splat(np.int32(0))
    while rival + 4 <= end:
        pairs = where(misfit[rival] > limit, pairs + 1, pairs)
        second = where(misfit[rival + 1] > limit, second + 1, second)
        third = where(misfit[rival + 2] > limit, third + 1, third)
        fourth = where(misfit[rival + 3] > limit, fourth + 1, fourth)
        rival += 4
    while rival < end:
        pairs = where(misfit[rival] > limit, pairs + 1, pairs)
        rival += 1
    return (pairs + second) + (third + fourth)


def visiting_plan(order: NDArray, is_positive: NDArray) -> NDArray:
    """For each slot in `order`: where its misfit goes, and which places hold its rivals by then."""
    positive = is_positive[order]
    positives_seen, negatives_seen = np.cumsum(positive), np.cumsum(1 - positive)
    n_positive = positives_seen[-1]
    plan = np.empty((len(order), PLAN_WIDTH), np.int64)
    plan[:, SLOT] = order
    plan[:, PLACE] = np.where(positive, positives_seen, n_positive + negatives_seen) - 1
    plan[:, RIVALS_FROM] = positive * n_positive
    # Pairs grow quadratically; past this many, sorting every block is cheaper than the bound.
    worth_counting = positives_seen * negatives_seen < len(sorting_network(len(order))) * 4
    rivals = np.where(positive, negatives_seen, positives_seen) * worth_counting
    plan[:, RIVALS_TO] = plan[:, RIVALS_FROM] + rivals
    return plan
