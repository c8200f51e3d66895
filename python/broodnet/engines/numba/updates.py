"""Kernels that apply penalties and optimiser steps, by Keras' formulas."""

import math
from typing import Any

import numpy as np

from ...compiling import kernel
from .instructions import Rule
from .products import (
    STRIP_ROWS,
    corner,
    matrix,
    multiply,
    multiply_sparse,
    sparse_pays,
    strip_in,
    strip_width,
)
from .vectors import LANES, flush, fma, if_above, load, magnitude, splat, sqrt, store, total

# Far below anything that moves a weight, and with a square above the denormal range.
_TINY = 1e-18


@kernel
def adam_correction(op: Any, step: int) -> float:
    """The factor that makes up for moments that began at zero. Steps count from 1."""
    return math.sqrt(1 - np.float64(op.rho) ** step) / (1 - np.float64(op.momentum) ** step)


@kernel
def update(
    op: Any, size: int, work: np.ndarray, gradient: int, state: np.ndarray, at: int, pace: tuple[float, float]
) -> None:
    """Step the `size` weights from `at`. `pace` is the learning rate and Adam's correction."""
    rate = np.float32(pace[0] * op.rate)
    first, second = at + op.moments, at + 2 * op.moments
    momentum, rho, epsilon, shrink = op.momentum, op.rho, op.epsilon, -rate * op.decay
    if op.l1 or op.l2:
        for i in range(0, size, LANES):
            w = load(state, at + i)
            slope = if_above(w, 0, op.l1) - if_above(0, w, op.l1) + w * (2 * op.l2)
            store(work, gradient + i, load(work, gradient + i) + slope)
    if op.variant == Rule.ADAM:
        step = -rate * pace[1]
        for i in range(0, size, LANES):
            g, w = load(work, gradient + i), load(state, at + i)
            m, v = load(state, first + i), load(state, second + i)
            m = flush(fma(g - m, 1 - momentum, m), _TINY)
            v = flush(fma(g * g - v, 1 - rho, v), _TINY**2)
            store(state, first + i, m)
            store(state, second + i, v)
            store(state, at + i, flush(fma(m / (sqrt(v) + epsilon), step, fma(w, shrink, w)), _TINY))
        return
    for i in range(0, size, LANES):
        g, w = load(work, gradient + i), load(state, at + i)
        if op.variant == Rule.RMSPROP:
            v = flush(load(state, second + i) * rho + g * g * (1 - rho), _TINY**2)
            store(state, second + i, v)
            m = flush(fma(load(state, first + i), momentum, g * rate / sqrt(v + epsilon)), _TINY)
            change = m * -1
        else:
            m = flush(fma(load(state, first + i), momentum, g * -rate), _TINY)
            change = fma(m, momentum, g * -rate) if op.variant == Rule.NESTEROV else m
        store(state, first + i, m)
        store(state, at + i, flush(fma(w, shrink, w) + change, _TINY))


@kernel
def update_kernel(
    op: Any, count: int, work: np.ndarray, state: np.ndarray, pace: tuple[float, float]
) -> None:
    """Step by the gradient `source.T @ extra`, a strip at a time, so that it never leaves the cache."""
    weights, strip = matrix(op.weights, op.rows), strip_in(op.scratch)
    for top in range(op.start, op.stop, STRIP_ROWS):
        height, gradients = min(STRIP_ROWS, op.stop - top), corner(matrix(op.source, op.batch), 0, top)
        sparse, column = sparse_pays((height, count, op.depth), work, gradients, 0), 0
        while column < op.depth:
            width, inputs = strip_width(op.depth - column), corner(matrix(op.extra, op.batch), 0, column)
            if sparse:
                multiply_sparse((height, count, width), work, gradients, work, inputs, False, op.scratch)
            else:
                multiply((height, count, width), work, gradients, True, work, inputs, strip)
            for left in range(0, width, LANES):
                at = corner(weights, top, column + left).at
                update(op, height * LANES, work, corner(strip, 0, left).at, state, at, pace)
            column += width


@kernel
def penalty(op: Any, state: np.ndarray) -> float:
    """The penalty on the `rows` weights from `weights`. Their padding is zero."""
    sums = splat(0)
    for at in range(op.weights, op.weights + op.rows, LANES):
        w = load(state, at)
        sums += magnitude(w) * op.l1 + w * w * op.l2
    return total(sums)
