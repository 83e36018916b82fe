"""Row-by-row backpropagation through one hidden layer, on the samples' Gram matrix.

Each update adds a multiple of a training row to a hidden unit's weights. Keeping those multiples
instead of the weights makes a step cost n operations, whatever the number of features.
"""

import numpy as np
from numpy.typing import NDArray

from foldsift.kernels.dot import dot
from foldsift.kernels.jit import kernel
from foldsift.kernels.lanes import flat

RATE, MOMENTUM, HIDDEN = 0.3, 0.2, 3


@kernel
def run_epoch(
    gram: NDArray, start: NDArray, y: NDArray, n_validation: int,
    multiples: NDArray, outputs: NDArray, hidden_change: NDArray, output_change: NDArray, scratch: NDArray,
) -> float:  # fmt: skip
    """Train on the rows from `n_validation` on, then return the squared error of those before.

    start[row, unit] is a hidden unit's input under the initial weights. outputs[label] holds an
    output unit's weights, its bias last.
    """
    n, squared_error = len(y), 0.0
    hidden, blame = flat(scratch), flat(scratch) + (HIDDEN + 1)
    for turn in range(n):
        row = (turn + n_validation) % n
        for unit in range(HIDDEN):
            total = start[row, unit] + dot(flat(multiples) + unit * n, flat(gram) + row * n, n)
            hidden[unit], blame[unit] = 1 / (1 + np.exp(-total)), 0.0
        hidden[HIDDEN] = 1.0
        for label in range(2):
            output = 1 / (1 + np.exp(-dot(flat(outputs) + label * (HIDDEN + 1), hidden, np.int64(HIDDEN + 1))))
            error = (y[row] == label) - output
            if row < n_validation:
                squared_error += error * error
                continue
            delta = error * output * (1 - output)
            for unit in range(HIDDEN + 1):
                blame[unit] += delta * outputs[label, unit]
                output_change[label, unit] = RATE * delta * hidden[unit] + MOMENTUM * output_change[label, unit]
                outputs[label, unit] += output_change[label, unit]
        if row >= n_validation:
            for unit in range(HIDDEN):
                change, total_change = flat(hidden_change) + unit * n, flat(multiples) + unit * n
                push = RATE * blame[unit] * hidden[unit] * (1 - hidden[unit])
                for other in range(n):
                    # Cut off before the decay reaches subnormal numbers, which are slow.
                    change[other] = change[other] * MOMENTUM if abs(change[other]) > 1e-200 else 0.0
                    total_change[other] += change[other]
                change[row] += push
                total_change[row] += push
    return squared_error
