"""The instructions that the planner writes and the machine runs.

Matrices have a row for each unit and a column for each example, in the panels that `tiles` describes.
Weights and moments lie in the buffer `state`; whatever belongs to one batch lies in `work`.
"""

from enum import IntEnum

import numpy as np
from numba.extending import register_jitable

from ...network.encoding import TERM
from .vectors import LANES


class Code(IntEnum):
    GATHER = 0
    GATHER_OWN = 1  # Each thread gathers every row, for itself.
    ENCODE = 2
    DENSE = 3
    NORMALIZE = 4
    ACTIVATE = 5
    TRANSPOSE = 6
    EMIT = 7
    PENALTY = 8
    LOSS = 9
    TALLY = 10
    ACTIVATE_BACK = 11
    NORMALIZE_BACK = 12
    DENSE_BACK = 13
    ENCODE_BACK = 14
    SUM_EXAMPLES = 15
    UPDATE_KERNEL = 16
    UPDATE_TERMS = 17
    UPDATE_VECTOR = 18
    REGRESSION_LOSS = 19
    LOOK_UP = 20
    LOOK_UP_BACK = 21


class Function(IntEnum):
    linear = 0
    relu = 1
    sigmoid = 2
    tanh = 3
    elu = 4
    selu = 5
    gelu = 6
    softmax = 7
    silu = 8
    leaky_relu = 9


class Labels(IntEnum):
    categorical_crossentropy = 0
    sparse_categorical_crossentropy = 1
    binary_crossentropy = 2


class Distance(IntEnum):
    mean_squared_error = 0
    mean_absolute_error = 1
    huber = 2
    log_link_deviance = 3


class Sum(IntEnum):
    """What a loss leaves for each panel, in the order of `Totals`."""

    LOSS = 0
    CORRECT = 1
    ABSOLUTE_ERROR = 2
    SQUARED_ERROR = 3


class Rule(IntEnum):
    ADAM = 0
    NADAM = 1
    SGD = 2
    NESTEROV = 3
    RMSPROP = 4
    ADAGRAD = 5


INTEGER_FIELDS = (
    "code",
    "variant",  # a Function, Labels, Distance or Rule
    "rows",  # the units
    "depth",  # the units on the other side of a kernel
    "batch",  # the most examples that a matrix has room for
    "source",
    "target",
    "extra",  # a third place in `work`
    "weights",
    "bias",
    "moments",  # the distance from a weight to its first moment, and from there to its second
    # The sizes of a `Crosses` layer.
    "crosses",
    "cuts",
    "cells",
    "scratch",  # a place in `work` that is this thread's own
    # One thread's share: the units from `start` to `stop`, and the examples from `first` to `last`.
    "start",
    "stop",
    "first",
    "last",
    "begins_phase",
)
FLOAT_FIELDS = ("rate", "momentum", "rho", "epsilon", "decay", "l1", "l2", "leak")
INSTRUCTION = np.dtype(
    [(name, np.int64) for name in INTEGER_FIELDS] + [(name, np.float32) for name in FLOAT_FIELDS], align=True
)
# `first` is where the weights of the term begin.
PLACED_TERM = np.dtype([*TERM.descr, ("first", np.int32)])
NOWHERE = -1
SUMS = len(Sum)
# A loss's smaller gradients become zero, since their products would be denormal.
LEAST_GRADIENT = 1e-15


@register_jitable
def padded(count: int) -> int:
    return (count + LANES - 1) & -LANES


@register_jitable
def panels(first: int, last: int) -> range:
    """The panels that hold the examples from `first` to `last`."""
    return range(first // LANES, padded(last) // LANES)


@register_jitable
def panel_stride(rows: int) -> int:
    """Whole tiles, and one row more, so that panels don't compete for the same sets of the cache."""
    return (padded(rows) + 1) * LANES
