"""Kernels for activations, dropout and batch normalisation."""

import math
from typing import Any

import numpy as np

from ...compiling import inline_kernel, kernel
from .functions import TAIL_END, exp, normal_hazard, normal_tail, uniform
from .instructions import NOWHERE, Function, padded, panel_stride, panels
from .vectors import (
    LANES,
    at_least,
    at_most,
    first_lanes,
    fma,
    if_above,
    item,
    load,
    magnitude,
    splat,
    store,
    total,
)

_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805


@inline_kernel
def sigmoid(z: Any) -> Any:
    return exp(at_most(z, 0)) / (1 + exp(magnitude(z) * -1))


@inline_kernel
def _curve(function: int, z: Any, sloped: bool, leak: float) -> tuple[Any, Any]:
    """An activation's value, and its slope, which means nothing unless `sloped`."""
    if function == Function.sigmoid or function == Function.silu:
        value = sigmoid(z)
        if function == Function.silu:
            return z * value, fma(z * value, 1 - value, value)
        return value, value * (1 - value)
    if function == Function.tanh:
        value = sigmoid(z * 2) * 2 - 1
        return value, 1 - value * value
    if function == Function.gelu:
        t = magnitude(z)
        tail = if_above(TAIL_END, t, normal_tail(t))
        value, near = at_least(z, 0) - t * tail, at_most(t, TAIL_END)
        if not sloped:
            return value, value
        # The slope at -t. The one at t is 1 less this.
        slope = tail - tail * near * normal_hazard(near)
        return value, slope + if_above(z, 0, 1 - 2 * slope)
    if function == Function.leaky_relu:
        slope = if_above(z, 0, 1 - leak) + leak
        return fma(at_most(z, 0), leak, at_least(z, 0)), slope
    alpha, scale = (_SELU_ALPHA, _SELU_SCALE) if function == Function.selu else (1.0, 1.0)
    grown = exp(at_most(z, 0))
    return fma(grown - 1, alpha, at_least(z, 0)) * scale, fma(grown, alpha, if_above(z, 0, 1 - alpha)) * scale


@kernel
def activate(op: Any, first: int, last: int, work: np.ndarray, state: np.ndarray, key: int) -> None:
    """Apply a bias, an activation and dropout, in place. In training, keep their slope in `extra`."""
    function, rate, values, slopes, bias = op.variant, op.rate, op.target, op.extra, op.bias
    floor, boost = 0.0 if function == Function.relu else -math.inf, 1 / (1 - rate)
    biases, learns = bias + op.start, slopes != NOWHERE
    leak = op.leak
    # Three short loops over a panel run faster than one long one.
    for panel in panels(first, last):
        begin = panel * panel_stride(op.rows)
        places = range(begin + op.start * LANES, begin + op.stop * LANES, LANES)
        for row, at in enumerate(places):
            value = load(work, values + at) + (
                item(state, biases + row) if bias != NOWHERE else np.float32(0)
            )
            store(work, values + at, at_least(value, floor))
            if learns:
                store(work, slopes + at, if_above(value, floor, 1))
        if function > Function.relu:
            for at in places:
                value, slope = _curve(function, load(work, values + at), learns, leak)
                store(work, values + at, value)
                if learns:
                    store(work, slopes + at, slope)
        if rate:
            for at in places:
                kept = boost - if_above(rate, uniform(key + slopes + at), boost)
                store(work, values + at, load(work, values + at) * kept)
                store(work, slopes + at, load(work, slopes + at) * kept)


@kernel
def activate_back(op: Any, first: int, last: int, work: np.ndarray) -> None:
    gradients, slopes, stride = op.target, op.extra, panel_stride(op.rows)
    for panel in panels(first, last):
        for at in range(panel * stride + op.start * LANES, panel * stride + op.stop * LANES, LANES):
            store(work, gradients + at, load(work, gradients + at) * load(work, slopes + at))


@kernel
def normalize(op: Any, count: int, work: np.ndarray, state: np.ndarray) -> None:
    """Batch normalisation in place. Gamma, beta, mean and variance follow one another in `state`.

    In training `extra` keeps the standardised values, and `source` each unit's scale.
    """
    stride, gap = panel_stride(op.rows), padded(op.rows)
    for row in range(op.start, op.stop):
        values, weights = op.target + row * LANES, op.weights + row
        mean, variance = state[weights + 2 * gap], state[weights + 3 * gap]
        if op.extra != NOWHERE:
            sums, squares = splat(0), splat(0)
            for panel in panels(0, count):
                sums += first_lanes(load(work, values + panel * stride), count - panel * LANES)
            mean = np.float32(total(sums) / count)
            for panel in panels(0, count):
                centred = first_lanes(load(work, values + panel * stride) - mean, count - panel * LANES)
                squares += centred * centred
            variance = np.float32(total(squares) / count)
            state[weights + 2 * gap] += (mean - state[weights + 2 * gap]) * (1 - op.momentum)
            state[weights + 3 * gap] += (variance - state[weights + 3 * gap]) * (1 - op.momentum)
        scale = 1 / math.sqrt(variance + op.epsilon)
        for panel in panels(0, count):
            standard = (load(work, values + panel * stride) - mean) * scale
            store(work, values + panel * stride, fma(standard, state[weights], state[weights + gap]))
            if op.extra != NOWHERE:
                store(work, op.extra + row * LANES + panel * stride, standard)
                work[op.source + row] = scale * state[weights]


@kernel
def normalize_back(op: Any, count: int, work: np.ndarray) -> None:
    """Pass gradients back in place, and put those of gamma and beta after the scales in `source`."""
    stride, gap = panel_stride(op.rows), padded(op.rows)
    for row in range(op.start, op.stop):
        gradients, standards = op.target + row * LANES, op.extra + row * LANES
        sums, products = splat(0), splat(0)
        for panel in panels(0, count):
            gradient = load(work, gradients + panel * stride)
            sums += gradient
            products += gradient * load(work, standards + panel * stride)
        of_gamma, of_beta = total(products), total(sums)
        work[op.source + gap + row], work[op.source + 2 * gap + row] = of_gamma, of_beta
        for panel in panels(0, count):
            shared = fma(load(work, standards + panel * stride), of_gamma, of_beta) / count
            gradient = (load(work, gradients + panel * stride) - shared) * work[op.source + row]
            store(work, gradients + panel * stride, first_lanes(gradient, count - panel * LANES))
