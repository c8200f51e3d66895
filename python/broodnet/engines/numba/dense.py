"""Kernels that move a batch into, through and back through dense layers.

Each does the rows `start` to `stop` of its instruction, for a batch of `count` examples.
"""

from typing import Any

import numpy as np

from ...compiling import kernel
from .instructions import NOWHERE, padded, panel_stride
from .tiles import TILE_ROWS, multiply_tile, multiply_transposed_tile, transpose_tile
from .vectors import LANES, first_lanes, load, splat, store, total


@kernel
def gather(op: Any, start: int, stop: int, work: np.ndarray, x: np.ndarray, rows: np.ndarray) -> None:
    """Copy examples to `extra`, one a row, and their transpose to `target`."""
    count, width, stride = len(rows), op.rows, panel_stride(op.batch)
    for example in range(padded(count)):
        for column in range(start, stop, LANES):
            at = op.extra + column // LANES * stride + example * LANES
            if example >= count:
                store(work, at, splat(0))
            elif rows[example] * width + column + LANES <= x.size:
                store(work, at, first_lanes(load(x, rows[example] * width + column), width - column))
            else:
                for item in range(LANES):
                    work[at + item] = x[rows[example], column + item] if column + item < width else 0
    for column in range(start, stop, LANES):
        for panel in range(padded(count) // LANES):
            source = op.extra + column // LANES * stride + panel * LANES * LANES
            transpose_tile(work, source, op.target + panel * panel_stride(width) + column * LANES)


@kernel
def transpose(op: Any, start: int, stop: int, count: int, work: np.ndarray) -> None:
    for row in range(start, stop, LANES):
        for panel in range(padded(count) // LANES):
            target = op.target + row // LANES * panel_stride(op.batch) + panel * LANES * LANES
            transpose_tile(work, op.source + panel * panel_stride(op.rows) + row * LANES, target)


@kernel
def dense(op: Any, start: int, stop: int, count: int, work: np.ndarray, state: np.ndarray) -> None:
    """target = weights @ source + bias"""
    depth, weights, bias, stride = op.depth, op.weights, op.bias, panel_stride(op.rows)
    for panel in range(padded(count) // LANES):
        source, target = op.source + panel * panel_stride(depth), op.target + panel * stride
        for row in range(start, stop, TILE_ROWS):
            rows = min(TILE_ROWS, stop - row)
            multiply_tile(
                rows, depth, state, weights + row * LANES, stride, work, source, target + row * LANES
            )
        if bias != NOWHERE:
            for row in range(start, stop):
                store(work, target + row * LANES, load(work, target + row * LANES) + state[bias + row])


@kernel
def dense_back(op: Any, start: int, stop: int, count: int, work: np.ndarray, state: np.ndarray) -> None:
    """target = weights.T @ source"""
    depth, stride = op.depth, panel_stride(op.depth)
    for first in range(start, stop, LANES):
        height, weights = min(LANES, stop - first), op.weights + first // LANES * stride
        for panel in range(padded(count) // LANES):
            source = op.source + panel * stride
            target = op.target + panel * panel_stride(op.rows) + first * LANES
            for row in range(0, height, TILE_ROWS):
                rows, at = min(TILE_ROWS, height - row), target + row * LANES
                multiply_transposed_tile(rows, depth, state, weights + row, LANES * LANES, work, source, at)


@kernel
def sum_rows(op: Any, start: int, stop: int, count: int, work: np.ndarray) -> None:
    """The gradient of a bias."""
    source, target, stride = op.source, op.target, panel_stride(op.rows)
    for row in range(start, stop):
        sums = splat(0)
        for panel in range(padded(count) // LANES):
            sums += load(work, source + panel * stride + row * LANES)
        work[target + row] = total(sums)
