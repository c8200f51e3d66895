"""Kernels for the `Crosses` layer. Its cuts lie at `weights`, and its table at `bias`."""

from typing import Any

import numpy as np

from ...compiling import inline_kernel, kernel
from ...network.crosses import CUT_FIELDS
from .instructions import panel_stride, panels
from .vectors import LANES, fma, if_above, item, load, splat, store

_CUT_SIZE = len(CUT_FIELDS)


@inline_kernel
def _hash(op: Any, cross: int, some_panels: range, work: np.ndarray, state: np.ndarray) -> None:
    """Add up one cross's cuts, in its row of `extra`."""
    sums, outward, inward = op.extra + cross * LANES, panel_stride(op.crosses), panel_stride(op.depth)
    for panel in some_panels:
        store(work, sums + panel * outward, splat(0))
    cuts = op.weights + cross * op.cuts * _CUT_SIZE
    for cut in range(cuts, cuts + op.cuts * _CUT_SIZE, _CUT_SIZE):
        low, high = item(state, cut + 1), item(state, cut + 2)
        if low >= high:
            continue
        step, slope = item(state, cut + 3), item(state, cut + 4)
        # A model file could name any source.
        inputs = op.source + min(max(int(item(state, cut)), 0), op.depth - 1) * LANES
        for panel in some_panels:
            x = load(work, inputs + panel * inward)
            at = sums + panel * outward
            store(work, at, load(work, at) + if_above(x, low, if_above(high, x, fma(x, slope, step))))


@inline_kernel
def _visit(op: Any, cross: int, some_panels: range, work: np.ndarray, table: Any, back: bool) -> None:
    """Add each example's cell to its outputs or, on the way back, the other way round."""
    array, start = table
    units, mask = op.rows, op.cells - 1
    start += cross * op.cells * units
    sums, outputs = op.extra + cross * LANES, op.target
    inward, outward = panel_stride(op.crosses), panel_stride(units)
    for panel in some_panels:
        for unit in range(units):
            for example in range(LANES):
                cell = int(item(work, sums + panel * inward + example)) & mask
                weight = np.uint64(start + cell * units + unit)
                output = np.uint64(outputs + panel * outward + unit * LANES + example)
                if back:
                    array[weight] += work[output]
                else:
                    work[output] += array[weight]


@kernel
def look_up(op: Any, first: int, last: int, work: np.ndarray, state: np.ndarray) -> None:
    some_panels = panels(first, last)
    for panel in some_panels:
        for unit in range(op.rows):
            store(work, op.target + panel * panel_stride(op.rows) + unit * LANES, splat(0))
    for cross in range(op.crosses):
        _hash(op, cross, some_panels, work, state)
        _visit(op, cross, some_panels, work, (state, op.bias), False)


@kernel
def look_up_back(op: Any, count: int, work: np.ndarray) -> None:
    """Put the table's gradient in `source`, from that of the outputs in `target`."""
    gradient = op.source
    for at in range(gradient, gradient + op.crosses * op.cells * op.rows, LANES):
        store(work, at, splat(0))
    for cross in range(op.crosses):
        _visit(op, cross, panels(0, count), work, (work, gradient), True)
