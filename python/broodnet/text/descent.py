"""The kernel that fits a linear model to sparse rows, by stochastic gradient descent."""

import math

import numpy as np
from numba import types

from ..compiling import entry_point, inline_kernel

LINKS = {"softmax": 0, "sigmoid": 1, "linear": 2}
# A step sees one feature in three: it hops ahead by one to five. This dropout spreads the weight.
_LONGEST_HOP, _MEAN_HOP = 5, 3
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


@inline_kernel
def _to_errors(outputs: np.ndarray, label: float, link: int) -> None:
    if link == 0:
        top = outputs[0]
        for output in outputs:
            top = max(top, output)
        total = np.float32(0)
        for unit in range(len(outputs)):
            outputs[unit] = math.exp(outputs[unit] - top)
            total += outputs[unit]
        for unit in range(len(outputs)):
            outputs[unit] /= total
        outputs[int(label)] -= 1
    elif link == 1:
        outputs[0] = 1 / (1 + math.exp(-outputs[0])) - label
    else:
        outputs[0] -= label


def _descend(
    starts: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    factors: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    rates: np.ndarray,
    link: int,
    bias: np.ndarray,
    weights: np.ndarray,
    outputs: np.ndarray,
    seen: np.ndarray,
    seed: int,
) -> None:
    """One step for each row of `order`, with its rate. Each feature's values count times its factor.

    `outputs` and `seen` are room to work in.
    """
    state = np.uint64(seed)
    n_units = len(bias)
    for step in range(len(order)):
        row = order[step]
        for unit in range(n_units):
            outputs[unit] = bias[unit]
        n_seen = 0
        size = np.float32(0)
        at = starts[row] - 1
        while True:
            state = state * _MULTIPLIER + _INCREMENT
            at += 1 + np.int64(((state >> np.uint64(32)) * np.uint64(_LONGEST_HOP)) >> np.uint64(32))
            if at >= starts[row + 1]:
                break
            seen[n_seen] = at
            n_seen += 1
            feature = features[at]
            value = np.float32(_MEAN_HOP) * values[at] * factors[feature]
            size += value * value
            for unit in range(n_units):
                outputs[unit] += value * weights[feature, unit]
        _to_errors(outputs, labels[row], link)
        rate = rates[step]
        if link == 2:
            rate /= 1 + rate * size  # Else a long text would overshoot its target.
        for at in seen[:n_seen]:
            feature = features[at]
            change = np.float32(_MEAN_HOP * rate) * values[at] * factors[feature]
            for unit in range(n_units):
                weights[feature, unit] -= change * outputs[unit]


_FLOATS, _PLACES, _COUNT = types.float32[::1], types.int64[::1], types.int64
_ROWS = (_PLACES, types.int32[::1], _FLOATS, _FLOATS, _FLOATS)
descend = entry_point(
    _descend,
    types.void(*_ROWS, _PLACES, _FLOATS, _COUNT, _FLOATS, types.float32[:, ::1], _FLOATS, _PLACES, _COUNT),
    "its learner of text for this machine (2 s)",
)
