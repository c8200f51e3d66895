"""Kernels for the `Encoding` layer."""

from typing import Any

import numpy as np

from ...compiling import inline_kernel, kernel
from .instructions import panel_stride, panels
from .vectors import LANES, at_least, at_most, fma, if_equal, item, load, splat, store, total


@inline_kernel
def _runs(starts: np.ndarray, row: int) -> tuple[int, int, int]:
    """Where an output's ramps begin, where its look-ups begin, and where they end."""
    return item(starts, 2 * row), item(starts, 2 * row + 1), item(starts, 2 * row + 2)


@inline_kernel
def _ramp(term: Any, work: np.ndarray, inputs: int) -> Any:
    x = load(work, inputs + term.source * LANES)
    return at_most(at_least((x - term.origin) * term.slope, term.low), term.high)


@kernel
def encode(
    op: Any, first: int, last: int, work: np.ndarray, state: np.ndarray, terms: Any, starts: Any
) -> None:
    source, weights, inward, outward = op.source, op.weights, panel_stride(op.depth), panel_stride(op.rows)
    end = panels(first, last).stop
    for row in range(op.start, op.stop):
        target = op.target + row * LANES
        ramps, lookups, following = _runs(starts, row)
        # Two panels at a time share the reading of a term.
        for panel in range(first // LANES, end, 2):
            other, sums, others = min(panel + 1, end - 1), splat(0), splat(0)
            for place in range(ramps, lookups):
                term = terms[np.uint64(place)]
                weight = item(state, weights + term.first)
                sums = fma(_ramp(term, work, source + panel * inward), weight, sums)
                others = fma(_ramp(term, work, source + other * inward), weight, others)
            store(work, target + panel * outward, sums)
            store(work, target + other * outward, others)
        for place in range(lookups, following):
            term = terms[place]
            codes, table = source + term.source * LANES, weights + term.first
            origin, levels = term.origin, term.levels
            for panel in panels(first, last):
                x_at, at = codes + panel * inward, target + panel * outward
                if levels == 1:
                    store(work, at, load(work, at) + if_equal(load(work, x_at), origin, item(state, table)))
                else:
                    for example in range(LANES):
                        level = int(item(work, x_at + example) - origin)
                        if 0 <= level < levels:
                            work[at + example] += item(state, table + level)


@kernel
def encode_back(op: Any, count: int, work: np.ndarray, terms: Any, starts: Any) -> None:
    """Put the gradient of the weights in `extra`, from that of the outputs in `target`."""
    source, slopes, inward, outward = op.source, op.extra, panel_stride(op.depth), panel_stride(op.rows)
    for row in range(op.start, op.stop):
        target = op.target + row * LANES
        ramps, lookups, following = _runs(starts, row)
        # Two terms at a time share the reading of a gradient.
        for place in range(ramps, lookups, 2):
            term, other = terms[np.uint64(place)], terms[np.uint64(min(place + 1, lookups - 1))]
            sums, others = splat(0), splat(0)
            for panel in panels(0, count):
                gradient = load(work, target + panel * outward)
                sums = fma(_ramp(term, work, source + panel * inward), gradient, sums)
                others = fma(_ramp(other, work, source + panel * inward), gradient, others)
            work[np.uint64(slopes + term.first)], work[np.uint64(slopes + other.first)] = (
                total(sums),
                total(others),
            )
        for place in range(lookups, following):
            term, sums = terms[place], splat(0)
            codes, table = source + term.source * LANES, slopes + term.first
            origin, levels = term.origin, term.levels
            for level in range(levels):
                work[table + level] = 0
            for panel in panels(0, count):
                x_at, at = codes + panel * inward, target + panel * outward
                if levels == 1:
                    sums += if_equal(load(work, x_at), origin, load(work, at))
                else:
                    for example in range(LANES):
                        level = int(item(work, x_at + example) - origin)
                        if 0 <= level < levels:
                            work[table + level] += item(work, at + example)
            if levels == 1:
                work[table] = total(sums)
