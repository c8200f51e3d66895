"""Kernels that move a batch into, through and back through dense layers.

Each does the rows `start` to `stop` of its instruction, for the examples `first` to `last`.
"""

from typing import Any

import numpy as np

from ...compiling import kernel
from .instructions import padded
from .products import (
    STRIP_ROWS,
    corner,
    matrix,
    multiply,
    multiply_sparse,
    sparse_pays,
    strip_in,
    strip_width,
    transpose,
)
from .vectors import LANES, first_lanes, load, prefetch, splat, store


@kernel
def gather(op: Any, first: int, last: int, work: np.ndarray, x: np.ndarray, rows: np.ndarray) -> None:
    """Copy examples to `extra`, one a row, and their transpose to `target`. `rows` runs on past the batch."""
    width = op.rows
    copies, values = matrix(op.extra, op.batch), matrix(op.target, width)
    for top in range(first, last, LANES):
        for example in range(top, top + LANES):
            ahead = rows[min(example + 8, len(rows) - 1)] * width
            for column in range(0, width, LANES):
                at = corner(copies, example, column).at
                if example >= last:
                    store(work, at, splat(0))
                elif rows[example] * width + column + LANES <= x.size:
                    prefetch(x, ahead + column)
                    store(work, at, first_lanes(load(x, rows[example] * width + column), width - column))
                else:
                    for item in range(LANES):
                        work[at + item] = x[rows[example], column + item] if column + item < width else 0
            prefetch(x, ahead + width - 1)
        transpose(LANES, width, work, corner(copies, top, 0), work, corner(values, 0, top))


@kernel
def turn(op: Any, first: int, last: int, work: np.ndarray) -> None:
    """target = source.T"""
    source = corner(matrix(op.source, op.rows), op.start, first)
    target = corner(matrix(op.target, op.batch), first, op.start)
    transpose(op.stop - op.start, last - first, work, source, work, target)


@kernel
def dense(op: Any, first: int, last: int, work: np.ndarray, state: np.ndarray, back: bool) -> None:
    """target = weights @ source, or on the way back, weights.T @ source"""
    start, units, depth, count = op.start, op.stop - op.start, op.depth, padded(last) - first
    source = corner(matrix(op.source, depth), 0, first)
    target = corner(matrix(op.target, op.rows), start, first)
    weights = matrix(op.weights, depth if back else op.rows)
    weights = corner(weights, 0, start) if back else corner(weights, start, 0)
    transposes = units * (count if back else count + depth) // (LANES * LANES)
    if sparse_pays((last - first, depth, units), work, source, transposes):
        unit = 0
        while unit < units:
            width = strip_width(units - unit)
            part = corner(weights, 0, unit) if back else corner(weights, unit, 0)
            for top in range(0, count, STRIP_ROWS):
                height = min(STRIP_ROWS, count - top)
                factors = corner(source, 0, top)
                multiply_sparse((height, depth, width), work, factors, state, part, not back, op.scratch)
                transpose(height, width, work, strip_in(op.scratch), work, corner(target, unit, top))
            unit += width
    else:
        multiply((units, depth, count), state, weights, back, work, source, target)


@kernel
def sum_examples(op: Any, count: int, work: np.ndarray) -> None:
    """The gradient of a bias, from a `source` with an example in each row."""
    for unit in range(op.start, op.stop, LANES):
        at, even, odd = corner(matrix(op.source, op.batch), 0, unit).at, splat(0), splat(0)
        for example in range(0, count, 2):
            even += load(work, at + example * LANES)
            odd += load(work, at + (example + 1) * LANES)
        store(work, op.target + unit, even + odd)
