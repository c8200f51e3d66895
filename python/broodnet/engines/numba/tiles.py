"""The innermost loops of matrix products and transposes, on tiles that stay in registers.

Every matrix is stored in panels of 16 columns: item (r, c) is at `(c // 16) * stride + r * 16 + c % 16`.
So nothing is repacked for a product, which is what costs BLAS most at the sizes of a batch. Each item of
a product is one chain of multiply-adds, so its value does not depend on how work is cut up.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...compiling import has_feature
from .vectors import FLOATS, INTEGERS, LANES, address, call_llvm, spread

WIDE_REGISTERS = has_feature("avx512f")
# As many rows of sums as fit in the registers.
TILE_ROWS = 12 if WIDE_REGISTERS else 6
# The panels of sums that one sparse line fills, and the factors that one mask covers.
FEWEST_PANELS, MOST_PANELS, MASK_BITS = 3, 5, 64
_INDEX = ir.IntType(64)


def _offset(builder: Any, start: Any, count: Any, step: Any) -> Any:
    count, step = (_INDEX(each) if isinstance(each, int) else each for each in (count, step))
    return builder.add(start, builder.mul(count, step))


def _accumulate(
    builder: Any, size: Any, sizes: range, output: Callable[[int], Any], resume: Any, add: Callable[..., None]
) -> None:
    """For each size, code that keeps that many sums in registers, from zero or from the outputs."""
    done = builder.append_basic_block()
    switch = builder.switch(size, done)
    for count in sizes:
        case = builder.append_basic_block()
        switch.add_case(_INDEX(count), case)
        builder.position_at_end(case)
        sums = [cgutils.alloca_once_value(builder, FLOATS(None)) for _ in range(count)]
        with builder.if_then(resume):
            for place, slot in enumerate(sums):
                builder.store(builder.load(output(place), align=4), slot)
        add(sums)
        for place, slot in enumerate(sums):
            builder.store(builder.load(slot), output(place), align=4)
        builder.branch(done)
    builder.position_at_end(done)


def _multiply_add(builder: Any, a: Any, b: Any, slot: Any) -> None:
    builder.store(call_llvm(builder, "fmuladd", a, b, builder.load(slot)), slot)


def _tile_product(row_step: int, depth_step: int) -> Any:
    @intrinsic
    def product(_: Any, rows: Any, depth: Any, a: Any, work: Any, places: Any, resume: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
            rows, depth, a_array, work_array, places, resume = values
            a_at, a_stride, b_at, out_at = cgutils.unpack_tuple(builder, places)
            offset = partial(_offset, builder)

            def work_row(start: Any, row: Any) -> Any:
                return address(context, builder, work, work_array, offset(start, row, LANES))

            def add_column(sums: list[Any], panel: Any, k: Any) -> None:
                b = builder.load(work_row(b_at, offset(k, panel, LANES)), align=4)
                column = offset(offset(a_at, panel, a_stride), k, depth_step)
                for row, slot in enumerate(sums):
                    item = address(context, builder, a, a_array, offset(column, row, row_step), span=1)
                    _multiply_add(builder, spread(builder, builder.load(item)), b, slot)

            def add(sums: list[Any]) -> None:
                panels = builder.lshr(depth, _INDEX(4))
                with (
                    cgutils.for_range(builder, panels) as panel,
                    cgutils.for_range(builder, _INDEX(LANES)) as k,
                ):
                    add_column(sums, panel.index, k.index)
                with cgutils.for_range(builder, builder.and_(depth, _INDEX(LANES - 1))) as k:
                    add_column(sums, panels, k.index)

            _accumulate(builder, rows, range(1, TILE_ROWS + 1), partial(work_row, out_at), resume, add)

        index = types.int64
        return types.void(index, index, a, work, types.UniTuple(index, 4), types.boolean), build

    return product


# One panel of `rows` rows of A @ B. `places` are A's place and stride, B's place and the result's.
multiply_tile = _tile_product(row_step=LANES, depth_step=1)
# The same for A.T @ B, within one panel of A; its stride is always 16 rows.
multiply_transposed_tile = _tile_product(row_step=1, depth_step=LANES)


@intrinsic
def mark_nonzeros(_: Any, work: Any, source: Any, rows: Any, masks: Any) -> Any:
    """For each column of a panel, write a mask with a bit for each of up to 64 rows that is not zero."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        array, source, rows, masks = values
        halves = []
        for skipped in (0, 32):
            bits = cgutils.alloca_once_value(builder, INTEGERS(None))
            end = builder.select(
                builder.icmp_signed("<", rows, _INDEX(skipped + 32)), rows, _INDEX(skipped + 32)
            )
            with cgutils.for_range(builder, builder.sub(end, _INDEX(skipped))) as loop:
                at = _offset(builder, source, builder.sub(builder.sub(end, _INDEX(1)), loop.index), LANES)
                row = builder.load(address(context, builder, work, array, at), align=4)
                found = builder.sext(builder.fcmp_unordered("!=", row, FLOATS(None)), INTEGERS)
                builder.store(builder.sub(builder.shl(builder.load(bits), INTEGERS(1)), found), bits)
            halves.append(builder.load(bits))
        for first in (0, LANES // 2):
            picks = [side + column for column in range(first, first + LANES // 2) for side in (0, LANES)]
            pairs = builder.bitcast(builder.shuffle_vector(*halves, INTEGERS(picks)), FLOATS)
            builder.store(
                pairs, address(context, builder, work, array, _offset(builder, masks, first, 2)), align=4
            )

    return types.void(work, types.int64, types.int64, types.int64), build


@intrinsic
def multiply_marked(_: Any, panels: Any, work: Any, b: Any, places: Any, resume: Any) -> Any:
    """One row of A.T @ B, over the factors in a column of A that its mask names.

    `places` are those of the mask and the column, B's place and stride, and the result's.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        panels, work_array, b_array, places, resume = values
        mask_at, a_at, b_at, b_stride, out_at, out_stride = cgutils.unpack_tuple(builder, places)
        offset, in_work = partial(_offset, builder), partial(address, context, builder, work, work_array)

        def add(sums: list[Any]) -> None:
            marks = builder.load(builder.bitcast(in_work(mask_at, span=2), _INDEX.as_pointer()), align=4)
            left = cgutils.alloca_once_value(builder, marks)
            with cgutils.for_range(builder, builder.ctpop(marks)):
                mask = builder.load(left)
                builder.store(builder.and_(mask, builder.sub(mask, _INDEX(1))), left)
                k = builder.cttz(mask, cgutils.true_bit)
                factor = spread(builder, builder.load(in_work(offset(a_at, k, LANES), span=1)))
                for panel, slot in enumerate(sums):
                    row = address(
                        context, builder, b, b_array, offset(offset(b_at, panel, b_stride), k, LANES)
                    )
                    _multiply_add(builder, factor, builder.load(row, align=4), slot)

        sizes = range(FEWEST_PANELS, MOST_PANELS + 1)
        _accumulate(
            builder, panels, sizes, lambda panel: in_work(offset(out_at, panel, out_stride)), resume, add
        )

    return types.void(types.int64, work, b, types.UniTuple(types.int64, 6), types.boolean), build


@intrinsic
def transpose_tile(_: Any, array: Any, source: Any, work: Any, target: Any) -> Any:
    """Transpose 16 rows of one panel."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def row_of(kind: Any, place: int, row: int) -> Any:
            return address(
                context, builder, kind, values[place], _offset(builder, values[place + 1], row, LANES)
            )

        def shuffle(a: Any, b: Any, picks: list[int]) -> Any:
            return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(picks))(picks))

        def fours(row: int, column: int) -> Any:
            """Four columns from every fourth row. Loading them in place spares shuffles across registers."""
            starts = [
                builder.bitcast(row_of(array, 0, each), four.as_pointer()) for each in range(row, LANES, 4)
            ]
            a, b, c, d = (builder.load(builder.gep(each, [_INDEX(column // 4)]), align=4) for each in starts)
            return shuffle(shuffle(a, b, [*range(8)]), shuffle(c, d, [*range(8)]), [*range(LANES)])

        def mix(a: Any, b: Any, pattern: tuple[int, ...]) -> Any:
            """The same picks within each four lanes, where 4 to 7 are `b`'s."""
            return shuffle(
                a,
                b,
                [group + pick % 4 + pick // 4 * LANES for group in range(0, LANES, 4) for pick in pattern],
            )

        four = ir.VectorType(ir.FloatType(), 4)
        for column in range(0, LANES, 4):
            a, b, c, d = (fours(row, column) for row in range(4))
            for half, pattern in enumerate([(0, 4, 1, 5), (2, 6, 3, 7)]):
                upper, lower = mix(a, b, pattern), mix(c, d, pattern)
                for place, pairs in enumerate([(0, 1, 4, 5), (2, 3, 6, 7)]):
                    builder.store(
                        mix(upper, lower, pairs), row_of(work, 2, column + 2 * half + place), align=4
                    )

    return types.void(array, types.int64, work, types.int64), build
