"""Kernels for the `Encoding` layer. `terms[starts[row] : starts[row + 1]]` make up one output."""

from typing import Any

import numpy as np

from ...compiling import kernel
from .instructions import panel_stride, panels
from .vectors import LANES, at_least, at_most, fma, if_equal, load, splat, store, total


@kernel
def encode(
    op: Any, first: int, last: int, work: np.ndarray, state: np.ndarray, terms: Any, starts: Any
) -> None:
    inward, outward = panel_stride(op.depth), panel_stride(op.rows)
    for row in range(op.start, op.stop):
        target = op.target + row * LANES
        for panel in panels(first, last):
            store(work, target + panel * outward, splat(0))
        for term in terms[starts[row] : starts[row + 1]]:
            source, place = op.source + term.source * LANES, op.weights + term.first
            origin, slope, low, high, levels = term.origin, term.slope, term.low, term.high, term.levels
            weight = state[place]
            for panel in panels(first, last):
                x_at, at = source + panel * inward, target + panel * outward
                if levels == 0:
                    ramp = at_most(at_least((load(work, x_at) - origin) * slope, low), high)
                    store(work, at, fma(ramp, weight, load(work, at)))
                elif levels == 1:
                    store(work, at, load(work, at) + if_equal(load(work, x_at), origin, weight))
                else:
                    for example in range(LANES):
                        level = int(work[x_at + example] - origin)
                        if 0 <= level < levels:
                            work[at + example] += state[place + level]


@kernel
def encode_back(op: Any, count: int, work: np.ndarray, terms: Any, starts: Any) -> None:
    """Put the gradient of the weights in `extra`, from that of the outputs in `target`."""
    inward, outward = panel_stride(op.depth), panel_stride(op.rows)
    for row in range(op.start, op.stop):
        target = op.target + row * LANES
        for term in terms[starts[row] : starts[row + 1]]:
            source, first = op.source + term.source * LANES, op.extra + term.first
            origin, slope, low, high, levels = term.origin, term.slope, term.low, term.high, term.levels
            sums = splat(0)
            for level in range(levels):
                work[first + level] = 0
            for panel in panels(0, count):
                x_at, at = source + panel * inward, target + panel * outward
                if levels == 0:
                    ramp = at_most(at_least((load(work, x_at) - origin) * slope, low), high)
                    sums = fma(ramp, load(work, at), sums)
                elif levels == 1:
                    sums += if_equal(load(work, x_at), origin, load(work, at))
                else:
                    for example in range(LANES):
                        level = int(work[x_at + example] - origin)
                        if 0 <= level < levels:
                            work[first + level] += work[at + example]
            if levels <= 1:
                work[first] = total(sums)
