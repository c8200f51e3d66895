"""Kernels that turn logits into losses, gradients and predictions."""

import math
from typing import Any

import numpy as np

from ...compiling import kernel
from .activations import sigmoid
from .instructions import Function, Labels, padded, panel_stride
from .vectors import (
    LANES,
    at_least,
    exp,
    first_lanes,
    flush,
    if_above,
    if_equal,
    lane,
    load,
    magnitude,
    splat,
    store,
    total,
)


@kernel
def _highest(work: np.ndarray, at: int, units: int) -> tuple[Any, Any]:
    """Each example's highest value, and the first unit that has it."""
    best, place = load(work, at), splat(0)
    for unit in range(1, units):
        value = load(work, at + unit * LANES)
        place += if_above(value, best, unit - place)
        best = at_least(value, best)
    return best, place


@kernel
def _exponentiate(work: np.ndarray, logits: int, units: int, top: Any) -> Any:
    """Replace logits by exp(logit - top), and return their sum."""
    sums = splat(0)
    for at in range(logits, logits + units * LANES, LANES):
        grown = exp(load(work, at) - top)
        store(work, at, grown)
        sums += grown
    return sums


@kernel
def _fetch_labels(
    op: Any, work: np.ndarray, labels: np.ndarray, weights: np.ndarray, rows: np.ndarray
) -> Any:
    """Lay out one panel's labels in `extra`, a row for each unit, and return its examples' weights."""
    units, at = op.rows, op.extra
    for unit in range(units):
        store(work, at + unit * LANES, splat(0))
    store(work, at + units * LANES, first_lanes(1, len(rows)))
    for example in range(len(rows)):
        row = rows[example]
        if len(weights):
            work[at + units * LANES + example] = weights[row]
        if op.variant == Labels.sparse_categorical_crossentropy:
            # Callers check the codes, but another thread may have written to them since.
            work[at + min(max(int(labels[row, 0]), 0), units - 1) * LANES + example] = 1
        else:
            for unit in range(units):
                work[at + unit * LANES + example] = labels[row, unit]
    return load(work, at + units * LANES)


@kernel
def loss(
    op: Any, work: np.ndarray, labels: np.ndarray, weights: np.ndarray, rows: np.ndarray, totals: np.ndarray
) -> None:
    """Add the batch's loss and hits to `totals`, and replace the logits by the mean loss's gradient."""
    units, count, smoothing = op.rows, len(rows), op.rate
    binary = op.variant == Labels.binary_crossentropy
    floor = smoothing / (2 if binary else units)
    for first in range(0, count, LANES):
        logits, here = op.target + first // LANES * panel_stride(units), min(LANES, count - first)
        weight = _fetch_labels(op, work, labels, weights, rows[first : first + here])
        top, guess = _highest(work, logits, units)
        truth = load(work, op.extra) if units == 1 else _highest(work, op.extra, units)[1]
        totals[1] += total(
            first_lanes(if_equal(if_above(top, 0, 1) if units == 1 else guess, truth, 1), here)
        )
        losses, mass = splat(0), splat(0)
        for at in range(0, units * LANES, LANES):
            z, wanted = load(work, logits + at), load(work, op.extra + at) * (1 - smoothing) + floor
            store(work, op.extra + at, wanted)
            mass += wanted
            if binary:
                losses += (at_least(z, 0) - z * wanted) / units
                small = exp(magnitude(z) * -1)
                for example in range(here):
                    totals[0] += lane(weight, example) * math.log1p(lane(small, example)) / units
                store(work, logits + at, flush((sigmoid(z) - wanted) * weight / (count * units), 1e-15))
            else:
                losses += (top - z) * wanted
        totals[0] += total(first_lanes(losses * weight, here))
        if not binary:
            sums = _exponentiate(work, logits, units, top)
            for example in range(here):
                totals[0] += lane(weight * mass, example) * math.log(lane(sums, example))
            share, scale = mass / sums, weight / count
            for at in range(0, units * LANES, LANES):
                gradient = (load(work, logits + at) * share - load(work, op.extra + at)) * scale
                store(work, logits + at, flush(gradient, 1e-15))


@kernel
def emit(op: Any, count: int, work: np.ndarray, outputs: np.ndarray, first_output: int) -> None:
    """Write the batch's outputs, one example a row."""
    units = op.rows
    for panel in range(padded(count) // LANES):
        logits, sums = op.target + panel * panel_stride(units), splat(1)
        if op.variant == Function.softmax:
            sums = _exponentiate(work, logits, units, _highest(work, logits, units)[0])
        for at in range(logits, logits + units * LANES, LANES):
            store(
                work, at, sigmoid(load(work, at)) if op.variant == Function.sigmoid else load(work, at) / sums
            )
        for example in range(min(LANES, count - panel * LANES)):
            for unit in range(units):
                outputs[first_output + panel * LANES + example, unit] = work[logits + unit * LANES + example]
