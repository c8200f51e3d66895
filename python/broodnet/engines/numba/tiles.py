"""The innermost loops of matrix products and transposes, on tiles that stay in registers.

Every matrix is stored in panels of 16 columns: item (r, c) is at `(c // 16) * stride + r * 16 + c % 16`.
So nothing is repacked for a product, which is what costs BLAS most at the sizes of a batch. Each item of
a product is one chain of multiply-adds, so its value does not depend on how work is cut up.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .vectors import FLOATS, INTEGERS, LANES, address, call_llvm, spread

# As many rows of sums as fit in the registers.
TILE_ROWS = 12 if binding.get_host_cpu_features().get("avx512f") else 6
_INDEX = ir.IntType(64)


def _tile_product(row_step: int, depth_step: int) -> Any:
    @intrinsic
    def product(
        _: Any, rows: Any, depth: Any, a: Any, a_at: Any, a_stride: Any, work: Any, b_at: Any, out_at: Any
    ) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
            rows, depth, a_array, a_at, a_stride, work_array, b_at, out_at = values

            def offset(start: Any, count: Any, step: Any) -> Any:
                count, step = (_INDEX(each) if isinstance(each, int) else each for each in (count, step))
                return builder.add(start, builder.mul(count, step))

            def work_row(start: Any, row: Any) -> Any:
                return address(context, builder, work, work_array, offset(start, row, LANES))

            def multiply_add(sums: list[Any], panel: Any, k: Any) -> None:
                b = builder.load(work_row(b_at, offset(k, panel, LANES)), align=4)
                column = offset(offset(a_at, panel, a_stride), k, depth_step)
                for row, slot in enumerate(sums):
                    item = address(context, builder, a, a_array, offset(column, row, row_step), span=1)
                    factor = spread(builder, builder.load(item))
                    builder.store(call_llvm(builder, "fmuladd", factor, b, builder.load(slot)), slot)

            def tile(height: int) -> None:
                sums = [cgutils.alloca_once_value(builder, FLOATS(None)) for _ in range(height)]
                panels = builder.lshr(depth, _INDEX(4))
                with (
                    cgutils.for_range(builder, panels) as panel,
                    cgutils.for_range(builder, _INDEX(LANES)) as k,
                ):
                    multiply_add(sums, panel.index, k.index)
                with cgutils.for_range(builder, builder.and_(depth, _INDEX(LANES - 1))) as k:
                    multiply_add(sums, panels, k.index)
                for row, slot in enumerate(sums):
                    builder.store(builder.load(slot), work_row(out_at, row), align=4)

            done = builder.append_basic_block()
            switch = builder.switch(rows, done)
            for height in range(1, TILE_ROWS + 1):
                case = builder.append_basic_block()
                switch.add_case(_INDEX(height), case)
                builder.position_at_end(case)
                tile(height)
                builder.branch(done)
            builder.position_at_end(done)

        index = types.int64
        return types.void(index, index, a, index, index, work, index, index), build

    return product


# One panel of `rows` rows of A @ B. B and the result lie in `work`.
multiply_tile = _tile_product(row_step=LANES, depth_step=1)
# The same for A.T @ B, within one panel of A; its `a_stride` is always 16 rows.
multiply_transposed_tile = _tile_product(row_step=1, depth_step=LANES)


@intrinsic
def transpose_tile(_: Any, work: Any, source: Any, target: Any) -> Any:
    """Transpose 16 rows of one panel."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def row_of(start: Any, row: int) -> Any:
            return address(context, builder, work, values[0], builder.add(start, _INDEX(row * LANES)))

        def interleave(a: Any, b: Any, run: int, upper: bool, within: int) -> Any:
            """Take runs from `a` and `b` in turn, out of one half of each group of `within` lanes."""
            picks = [
                side + group + upper * within // 2 + start + item
                for group in range(0, LANES, within)
                for start in range(0, within // 2, run)
                for side in (0, LANES)
                for item in range(run)
            ]
            return builder.shuffle_vector(a, b, INTEGERS(picks))

        rows = [builder.load(row_of(values[1], row), align=4) for row in range(LANES)]
        # These four rounds are the shuffles that processors have as single instructions.
        for gap, run, within in ((1, 1, 4), (2, 2, 4), (4, 4, 8), (8, 8, 16)):
            rows = [
                interleave(rows[row & ~gap], rows[row | gap], run, bool(row & gap), within)
                for row in range(LANES)
            ]
        for row, value in enumerate(rows):
            # The first two rounds leave the middle two of each four rows swapped.
            place = row ^ 3 if row % 4 in (1, 2) else row
            builder.store(value, row_of(values[2], place), align=4)

    return types.void(work, types.int64, types.int64), build
