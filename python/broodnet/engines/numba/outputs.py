"""Kernels that turn logits into losses, gradients and predictions."""

from typing import Any

import numpy as np

from ...compiling import kernel
from .activations import sigmoid
from .functions import exp, log, log1p
from .instructions import LEAST_GRADIENT, SUMS, Function, Labels, Sum, panel_stride, panels
from .vectors import (
    LANES,
    at_least,
    first_lanes,
    flush,
    if_above,
    if_equal,
    load,
    magnitude,
    prefetch,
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
    """Lay out one panel's labels in the scratch space, a row for each unit. Return its examples' weights."""
    units, at = op.rows, op.scratch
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
    op: Any,
    first: int,
    last: int,
    work: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Put each panel's loss and hits in `extra`, and replace the logits by the mean loss's gradient."""
    units, count, smoothing, wants = op.rows, len(rows), op.rate, op.scratch
    binary = op.variant == Labels.binary_crossentropy
    floor = smoothing / (2 if binary else units)
    for example in range(first, last):
        prefetch(labels, rows[example] * labels.shape[1])
    for panel in panels(first, last):
        logits, here = op.target + panel * panel_stride(units), rows[panel * LANES : (panel + 1) * LANES]
        weight = _fetch_labels(op, work, labels, weights, here)
        top, guess = _highest(work, logits, units)
        truth = load(work, wants) if units == 1 else _highest(work, wants, units)[1]
        hits = if_equal(if_above(top, 0, 1) if units == 1 else guess, truth, 1)
        losses, mass = splat(0), splat(0)
        for at in range(0, units * LANES, LANES):
            z, wanted = load(work, logits + at), load(work, wants + at) * (1 - smoothing) + floor
            store(work, wants + at, wanted)
            mass += wanted
            if binary:
                losses += (at_least(z, 0) - z * wanted + log1p(exp(magnitude(z) * -1))) / units
                store(
                    work, logits + at, flush((sigmoid(z) - wanted) * weight / (count * units), LEAST_GRADIENT)
                )
            else:
                losses += (top - z) * wanted
        if not binary:
            sums = _exponentiate(work, logits, units, top)
            losses += mass * log(sums)
            share, scale = mass / sums, weight / count
            for at in range(0, units * LANES, LANES):
                gradient = (load(work, logits + at) * share - load(work, wants + at)) * scale
                store(work, logits + at, flush(gradient, LEAST_GRADIENT))
        work[op.extra + SUMS * panel + Sum.LOSS] = total(first_lanes(losses * weight, len(here)))
        work[op.extra + SUMS * panel + Sum.CORRECT] = total(first_lanes(hits, len(here)))


@kernel
def tally(op: Any, count: int, work: np.ndarray, totals: np.ndarray) -> None:
    """Add up what the loss left, in one order whatever the threads."""
    for panel in panels(0, count):
        for place in range(SUMS):
            totals[place] += work[op.extra + SUMS * panel + place]


@kernel
def emit(op: Any, first: int, last: int, work: np.ndarray, outputs: np.ndarray, first_output: int) -> None:
    """Write the batch's outputs, one example a row."""
    units = op.rows
    for panel in panels(first, last):
        logits, sums = op.target + panel * panel_stride(units), splat(1)
        if op.variant == Function.softmax:
            sums = _exponentiate(work, logits, units, _highest(work, logits, units)[0])
        for at in range(logits, logits + units * LANES, LANES):
            store(
                work, at, sigmoid(load(work, at)) if op.variant == Function.sigmoid else load(work, at) / sums
            )
        for example in range(min(LANES, last - panel * LANES)):
            for unit in range(units):
                outputs[first_output + panel * LANES + example, unit] = work[logits + unit * LANES + example]
