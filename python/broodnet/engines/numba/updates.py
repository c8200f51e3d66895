"""Kernels that apply penalties and optimiser steps, by Keras' formulas."""

import math
from typing import Any, TypeAlias

import numpy as np

from ...compiling import kernel
from ...network.optimizers import Nadam, nadam_momenta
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

# A step's learning rate, its correction, and Nadam's factors on the running mean and on the gradient.
Pace: TypeAlias = tuple[float, float, float, float]


@kernel
def adam_correction(op: Any, step: int) -> float:
    """The factor that makes up for moments that began at zero. Steps count from 1."""
    return math.sqrt(1 - np.float64(op.rho) ** step) / (1 - np.float64(op.momentum) ** step)


def with_nadam_paces(optimizer: Nadam, rates: np.ndarray, steps_before: int) -> np.ndarray:
    """Each step's whole `Pace`, one after the other, which the machine takes in place of `rates`."""
    steps = steps_before + np.arange(1, len(rates) + 2)
    momenta, products = nadam_momenta(optimizer, steps)
    paces = np.empty((len(rates), 4), np.float32)
    paces[:, 0] = rates
    paces[:, 1] = np.sqrt(1 - optimizer.beta_2 ** steps[:-1])
    paces[:, 2] = momenta[1:] / (1 - products[1:])
    paces[:, 3] = (1 - momenta[:-1]) / (1 - products[:-1])
    return paces.ravel()


@kernel
def update(
    op: Any, size: int, work: np.ndarray, gradient: int, state: np.ndarray, at: int, pace: Pace
) -> None:
    """Step the `size` weights from `at`."""
    rate = np.float32(pace[0] * op.rate)
    first, second = at + op.moments, at + 2 * op.moments
    momentum, rho, epsilon, shrink = op.momentum, op.rho, op.epsilon, -rate * op.decay
    if op.l1 or op.l2:
        for i in range(0, size, LANES):
            w = load(state, at + i)
            slope = if_above(w, 0, op.l1) - if_above(0, w, op.l1) + w * (2 * op.l2)
            store(work, gradient + i, load(work, gradient + i) + slope)
    if op.variant <= Rule.NADAM:
        step = -rate * pace[1]
        looks_ahead = op.variant == Rule.NADAM
        if looks_ahead:
            # Unlike Adam, it adds epsilon after the correction.
            epsilon = np.float32(epsilon * pace[1])
        for i in range(0, size, LANES):
            g, w = load(work, gradient + i), load(state, at + i)
            m, v = load(state, first + i), load(state, second + i)
            m = flush(fma(g - m, 1 - momentum, m), _TINY)
            v = flush(fma(g * g - v, 1 - rho, v), _TINY**2)
            store(state, first + i, m)
            store(state, second + i, v)
            if looks_ahead:
                m = fma(m, pace[2], g * pace[3])
            store(state, at + i, flush(fma(m / (sqrt(v) + epsilon), step, fma(w, shrink, w)), _TINY))
        return
    gain = 1.0 if op.variant == Rule.ADAGRAD else 1 - rho
    for i in range(0, size, LANES):
        g, w = load(work, gradient + i), load(state, at + i)
        if op.variant >= Rule.RMSPROP:
            v = flush(load(state, second + i) * rho + g * g * gain, _TINY**2)
            store(state, second + i, v)
            m = flush(fma(load(state, first + i), momentum, g * rate / sqrt(v + epsilon)), _TINY)
            change = m * -1
        else:
            m = flush(fma(load(state, first + i), momentum, g * -rate), _TINY)
            change = fma(m, momentum, g * -rate) if op.variant == Rule.NESTEROV else m
        store(state, first + i, m)
        store(state, at + i, flush(fma(w, shrink, w) + change, _TINY))


@kernel
def update_kernel(op: Any, count: int, work: np.ndarray, state: np.ndarray, pace: Pace) -> None:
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
