"""Matrix products, cut into blocks that stay in the cache.

After a ReLU, many values and gradients are zero. The sparse product leaves those out, and adds the other
terms in the same order as the dense one. So either may be chosen at any time, and no result changes.
"""

from typing import NamedTuple

import numpy as np

from ...compiling import kernel
from .instructions import padded, panel_stride
from .tiles import (
    FEWEST_PANELS,
    MASK_BITS,
    MOST_PANELS,
    TILE_ROWS,
    WIDE_REGISTERS,
    mark_nonzeros,
    multiply_marked,
    multiply_tile,
    multiply_transposed_tile,
    transpose_tile,
)
from .vectors import LANES, if_equal, load, splat, total

_DENSE_ROWS, _DENSE_DEPTH = 192, 192
# A sparse product's result is a strip of at most this many rows, and `MOST_PANELS` panels.
STRIP_ROWS = 256
_STRIP_STRIDE, _BLOCK_STRIDE = panel_stride(STRIP_ROWS), panel_stride(MASK_BITS)
# Each thread's scratch space holds a panel's masks, a block of B and a strip.
_BLOCK = 2 * LANES
_STRIP = _BLOCK + MOST_PANELS * _BLOCK_STRIDE
SCRATCH_SIZE = _STRIP + MOST_PANELS * _STRIP_STRIDE
_CYCLES_A_PANEL = 0.5 if WIDE_REGISTERS else 1.0


class Matrix(NamedTuple):
    at: int
    stride: int


@kernel
def matrix(at: int, rows: int) -> Matrix:
    return Matrix(at, panel_stride(rows))


@kernel
def corner(whole: Matrix, row: int, column: int) -> Matrix:
    """The part from `row` and `column` on. The column begins a panel."""
    return Matrix(whole.at + (column >> 4) * whole.stride + row * LANES, whole.stride)


@kernel
def strip_in(scratch: int) -> Matrix:
    return Matrix(scratch + _STRIP, _STRIP_STRIDE)


@kernel
def strip_width(columns: int) -> int:
    """The columns for the next strip, so that the last is not left narrow."""
    panels = padded(columns) // LANES
    return LANES * (panels if panels <= MOST_PANELS else 3 if panels == 6 else 4)


@kernel
def transpose(rows: int, columns: int, array: np.ndarray, a: Matrix, work: np.ndarray, out: Matrix) -> None:
    for column in range(0, columns, LANES):
        for row in range(0, rows, LANES):
            transpose_tile(array, corner(a, row, column).at, work, corner(out, column, row).at)


@kernel
def multiply(
    shape: tuple[int, int, int],
    array: np.ndarray,
    a: Matrix,
    transposed: bool,
    work: np.ndarray,
    b: Matrix,
    out: Matrix,
) -> None:
    """out = A @ B, or A.T @ B. `shape` is the rows, the depth and the columns. A lies in `array`."""
    rows, depth, columns = shape
    for top in range(0, rows, _DENSE_ROWS):
        bottom = min(rows, top + _DENSE_ROWS)
        for k in range(0, depth, _DENSE_DEPTH):
            deep = min(_DENSE_DEPTH, depth - k)
            for column in range(0, columns, LANES):
                row, b_at = top, corner(b, k, column).at
                while row < bottom:
                    height, out_at = min(TILE_ROWS, bottom - row), corner(out, row, column).at
                    if transposed:
                        height, a_at = min(height, LANES - (row & 15)), corner(a, k, row).at + (row & 15)
                        places = a_at, LANES * LANES, b_at, out_at
                        multiply_transposed_tile(height, deep, array, work, places, k > 0)
                    else:
                        places = corner(a, row, k).at, a.stride, b_at, out_at
                        multiply_tile(height, deep, array, work, places, k > 0)
                    row += height


@kernel
def sparse_pays(shape: tuple[int, int, int], work: np.ndarray, a: Matrix, transposes: int) -> bool:
    """Weigh the cycles of both products for A.T @ B, from a sample of A. `transposes` counts extra tiles."""
    rows, depth, columns = shape
    if columns <= (FEWEST_PANELS - 1) * LANES or rows < LANES or depth < LANES:
        return False
    zeros, samples = splat(0), 2 * LANES
    for sample in range(samples):
        column = sample % (rows >> 4) * LANES
        zeros += if_equal(load(work, corner(a, sample * depth // samples, column).at), 0, 1)
    factors = depth * (1 - total(zeros) / (samples * LANES))
    panels = strip_width(columns) // LANES
    # A multiply-add takes four cycles to finish, and each mask costs a mispredicted branch.
    a_row = factors * max(4, panels * _CYCLES_A_PANEL + 0.8) + 38 * ((depth + MASK_BITS - 1) // MASK_BITS)
    sparse = a_row / (panels * LANES) + 60 * transposes / (rows * columns)
    return sparse < 1.05 * depth * _CYCLES_A_PANEL / LANES


@kernel
def multiply_sparse(
    shape: tuple[int, int, int],
    work: np.ndarray,
    a: Matrix,
    array: np.ndarray,
    b: Matrix,
    transposed: bool,
    scratch: int,
) -> None:
    """The scratch strip = A.T @ B, or A.T @ B.T. B lies in `array`."""
    rows, depth, columns = shape
    panels, out = padded(columns) // LANES, strip_in(scratch)
    for k in range(0, depth, MASK_BITS):
        deep, source, block = min(MASK_BITS, depth - k), array, corner(b, k, 0)
        if transposed:
            source, block = work, Matrix(scratch + _BLOCK, _BLOCK_STRIDE)
            transpose(columns, deep, array, corner(b, 0, k), work, block)
        for top in range(0, rows, LANES):
            a_at = corner(a, k, top).at
            mark_nonzeros(work, a_at, deep, scratch)
            for row in range(min(LANES, rows - top)):
                out_at = out.at + (top + row) * LANES
                places = scratch + 2 * row, a_at + row, block.at, block.stride, out_at, out.stride
                multiply_marked(panels, work, source, places, k > 0)
