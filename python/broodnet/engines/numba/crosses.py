"""Kernels for the `Crosses` layer. Its cuts lie at `weights`, and its table at `bias`."""

from typing import Any

import numpy as np

from ...compiling import inline_kernel, kernel
from ...network.crosses import CUT_FIELDS
from .instructions import panel_stride, panels
from .vectors import LANES, fma, if_above, item, load, pick, splat, store

_CUT_SIZE = len(CUT_FIELDS)


@inline_kernel
def _term(x: Any, low: float, high: float, step: float, slope: float) -> Any:
    return if_above(x, low, if_above(high, x, fma(x, slope, step)))


@inline_kernel
def _hash(op: Any, cross: int, some_panels: range, work: np.ndarray, state: np.ndarray) -> None:
    """Add up one cross's cuts, in its row of `extra`."""
    sums, outward = op.extra + cross * LANES, panel_stride(op.crosses)
    source, last_source, inward = op.source, op.depth - 1, panel_stride(op.depth)
    start = op.weights + cross * op.cuts * _CUT_SIZE
    stop = start + op.cuts * _CUT_SIZE
    last = some_panels.stop - 1
    # Four panels at a time share the reading of a cut.
    for a in range(some_panels.start, some_panels.stop, 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        sum_a = sum_b = sum_c = sum_d = splat(0)
        for at in range(start, stop, _CUT_SIZE):
            cut = item(state, at + 1), item(state, at + 2), item(state, at + 3), item(state, at + 4)
            # A model file could name any source.
            inputs = source + min(max(int(item(state, at)), 0), last_source) * LANES
            if cut[0] < cut[1]:
                sum_a += _term(load(work, inputs + a * inward), *cut)
                sum_b += _term(load(work, inputs + b * inward), *cut)
                sum_c += _term(load(work, inputs + c * inward), *cut)
                sum_d += _term(load(work, inputs + d * inward), *cut)
        store(work, sums + a * outward, sum_a)
        store(work, sums + b * outward, sum_b)
        store(work, sums + c * outward, sum_c)
        store(work, sums + d * outward, sum_d)


@kernel
def look_up(op: Any, first: int, last: int, work: np.ndarray, state: np.ndarray) -> None:
    some_panels = panels(first, last)
    units, cells, inward, outward = op.rows, op.cells, panel_stride(op.crosses), panel_stride(op.rows)
    for cross in range(op.crosses):
        _hash(op, cross, some_panels, work, state)
        for panel in some_panels:
            hashes = load(work, op.extra + cross * LANES + panel * inward)
            for unit in range(units):
                at = op.target + panel * outward + unit * LANES
                found = pick(state, op.bias + (cross * units + unit) * cells, hashes, cells)
                store(work, at, found + load(work, at) if cross else found)


@kernel
def look_up_back(op: Any, count: int, work: np.ndarray) -> None:
    """Put the table's gradient in `source`, from that of the outputs in `target`."""
    units, cells, inward, outward = op.rows, op.cells, panel_stride(op.crosses), panel_stride(op.rows)
    for at in range(op.source, op.source + op.crosses * units * cells, LANES):
        store(work, at, splat(0))
    for cross in range(op.crosses):
        for panel in panels(0, count):
            hashes = op.extra + cross * LANES + panel * inward
            for unit in range(units):
                table = op.source + (cross * units + unit) * cells
                outputs = op.target + panel * outward + unit * LANES
                for example in range(LANES):
                    cell = int(item(work, hashes + example)) & (cells - 1)
                    work[np.uint64(table + cell)] += item(work, outputs + example)
