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


@inline_kernel
def _forward(
    features: np.ndarray, values: np.ndarray, weights: np.ndarray, bias: np.ndarray, outputs: np.ndarray
) -> None:
    if len(outputs) == 1:  # A loop over one unit would take most of the time.
        total = bias[0]
        for at in range(len(features)):
            total += values[at] * weights[features[at], 0]
        outputs[0] = total
        return
    for unit in range(len(outputs)):
        outputs[unit] = bias[unit]
    for at in range(len(features)):
        feature, value = features[at], values[at]
        for unit in range(len(outputs)):
            outputs[unit] += value * weights[feature, unit]


@inline_kernel
def _step(features: np.ndarray, values: np.ndarray, weights: np.ndarray, changes: np.ndarray) -> None:
    if len(changes) == 1:
        change = changes[0]
        for at in range(len(features)):
            weights[features[at], 0] -= change * values[at]
        return
    for at in range(len(features)):
        feature, value = features[at], values[at]
        for unit in range(len(changes)):
            weights[feature, unit] -= value * changes[unit]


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
    seen_values: np.ndarray,
    seed: int,
) -> None:
    """One step for each row of `order`, with its rate. Each feature's values count times its factor.

    `outputs`, `seen` and `seen_values` are room to work in.
    """
    state = np.uint64(seed)
    for step in range(len(order)):
        row = order[step]
        n_seen = 0
        at = starts[row] - 1
        while True:
            state = state * _MULTIPLIER + _INCREMENT
            at += 1 + np.int64(((state >> np.uint64(32)) * np.uint64(_LONGEST_HOP)) >> np.uint64(32))
            if at >= starts[row + 1]:
                break
            feature = np.uint64(features[np.uint64(at)])  # Unsigned, it needs no test for a negative index.
            seen[n_seen] = feature
            seen_values[n_seen] = np.float32(_MEAN_HOP) * values[np.uint64(at)] * factors[feature]
            n_seen += 1
        _forward(seen[:n_seen], seen_values, weights, bias, outputs)
        _to_errors(outputs, labels[row], link)
        rate = rates[step]
        if link == 2:
            size = np.float32(0)
            for value in seen_values[:n_seen]:
                size += value * value
            rate /= 1 + rate * size  # Else a long text would overshoot its target.
        for unit in range(len(outputs)):
            outputs[unit] *= rate
        _step(seen[:n_seen], seen_values, weights, outputs)


_FLOATS, _PLACES, _COUNT = types.float32[::1], types.int64[::1], types.int64
_ROWS = (_PLACES, types.int32[::1], _FLOATS, _FLOATS, _FLOATS)
_ROOM = (_FLOATS, types.uint32[::1], _FLOATS)
descend = entry_point(
    _descend,
    types.void(*_ROWS, _PLACES, _FLOATS, _COUNT, _FLOATS, types.float32[:, ::1], *_ROOM, _COUNT),
    "its learner of text for this machine (2 s)",
)
