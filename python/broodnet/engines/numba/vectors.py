"""A Numba type of 16 float32 lanes, with arithmetic. LLVM maps it to the processor's own registers.

Explicit lanes fix the order of every sum, so results need no `fastmath` and keep their NaNs.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
FLOATS = ir.VectorType(ir.FloatType(), LANES)
INTEGERS = ir.VectorType(ir.IntType(32), LANES)
LANE_NUMBERS = INTEGERS(list(range(LANES)))


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("broodnet_vector")


vector = VectorType()


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, FLOATS)


def spread(builder: Any, scalar: Any) -> Any:
    lanes = ir.VectorType(scalar.type, LANES)
    first = builder.insert_element(lanes(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, INTEGERS(None))


def call_llvm(builder: Any, name: str, *values: Any) -> Any:
    signature = ir.FunctionType(FLOATS, [FLOATS] * len(values))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, values)


def address(context: Any, builder: Any, array_type: Any, array: Any, at: Any, span: int = LANES) -> Any:
    """A pointer to `span` items from flat position `at`. It honours NUMBA_BOUNDSCHECK."""
    # Numba's `make_array` would copy all the fields for each load, which takes long to compile.
    field = partial(context.data_model_manager[array_type].get, builder, array)
    if context.enable_boundscheck:
        beyond = builder.icmp_signed(">", builder.add(at, at.type(span)), field("nitems"))
        with builder.if_then(builder.or_(beyond, cgutils.is_neg_int(builder, at)), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
    pointer = builder.gep(field("data"), [at], inbounds=True)
    return builder.bitcast(pointer, FLOATS.as_pointer()) if span == LANES else pointer


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address(context, builder, array, *values), align=4)

    return vector(array, types.int64), build


@intrinsic
def item(_: Any, array: Any, at: Any) -> Any:
    """`array[at]` with no test for a negative `at`, which inner loops can't afford."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address(context, builder, array, values[0], values[1], span=1))

    return array.dtype(array, types.int64), build


@intrinsic
def pick(_: Any, array: Any, at: Any, places: Any, size: Any) -> Any:
    """For each lane, `array[at + place % size]`. The `size` is a power of two."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data, start, lanes, length = values
        word = INTEGERS.element
        mask = spread(builder, builder.sub(builder.trunc(length, word), word(1)))
        offsets = builder.and_(builder.fptosi(lanes, INTEGERS), mask)
        found = FLOATS(ir.Undefined)
        for lane in map(word, range(LANES)):
            place = builder.add(start, builder.zext(builder.extract_element(offsets, lane), start.type))
            found = builder.insert_element(
                found, builder.load(address(context, builder, array, data, place, 1)), lane
            )
        return found

    return vector(array, types.int64, vector, types.int64), build


@intrinsic
def store(_: Any, array: Any, at: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.int64, vector), build


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Ask for a cache line ahead of its use. It reads nothing, so any position is safe."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        word, pointer = ir.IntType(32), builder.bitcast(place, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [pointer, word(0), word(3), word(1)])

    return types.void(array, types.int64), build


def _teach(function: Any, emit: Callable[..., Any], arity: int, operator_: bool = False) -> Any:
    """Teach Numba `function` on vectors. A number among the operands goes to every lane."""

    def result(*operands: Any) -> Any:
        usable = all(each == vector or isinstance(each, types.Number) for each in operands)
        return vector if usable and (vector in operands or not operator_) else None

    typers = [lambda a: result(a), lambda a, b: result(a, b), lambda a, b, c: result(a, b, c)]
    type_callable(function)(lambda _: typers[arity - 1])

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = [
            value if kind == vector else spread(builder, context.cast(builder, value, kind, types.float32))
            for kind, value in zip(signature.args, values, strict=True)
        ]
        return emit(builder, *lanes)

    patterns = [(VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)]
    for pattern in patterns if operator_ else [(types.Any,) * arity]:
        lower_builtin(function, *pattern)(build)
    return function


def lanewise(arity: int) -> Callable[[Callable[..., Any]], Any]:
    return lambda emit: _teach(emit, emit, arity)


for _name, _method in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in (_name, f"i{_name}"):
        _teach(getattr(operator, _operator), getattr(ir.IRBuilder, _method), 2, operator_=True)


# Kernels call the functions below without `builder`.


@lanewise(1)
def splat(builder: Any, a: Any) -> Any:
    return a


@lanewise(3)
def fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return call_llvm(builder, "fmuladd", a, b, c)


@lanewise(1)
def sqrt(builder: Any, a: Any) -> Any:
    return call_llvm(builder, "sqrt", a)


@lanewise(1)
def magnitude(builder: Any, a: Any) -> Any:
    return call_llvm(builder, "fabs", a)


@lanewise(2)
def at_least(builder: Any, a: Any, bound: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", bound, a), bound, a)


@lanewise(2)
def at_most(builder: Any, a: Any, bound: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", bound, a), bound, a)


@lanewise(3)
def if_above(builder: Any, a: Any, b: Any, value: Any) -> Any:
    """`value` where a > b, else 0."""
    return builder.select(builder.fcmp_ordered(">", a, b), value, FLOATS(None))


@lanewise(3)
def if_equal(builder: Any, a: Any, b: Any, value: Any) -> Any:
    """`value` where a == b, else 0."""
    return builder.select(builder.fcmp_ordered("==", a, b), value, FLOATS(None))


@lanewise(2)
def flush(builder: Any, a: Any, tiny: Any) -> Any:
    """0 where `a` is smaller in size than `tiny`. Denormal numbers are very slow."""
    return builder.select(builder.fcmp_ordered("<", call_llvm(builder, "fabs", a), tiny), FLOATS(None), a)


@lanewise(2)
def first_lanes(builder: Any, a: Any, count: Any) -> Any:
    """`a` in the first `count` lanes, and 0 in the rest."""
    inside = builder.fcmp_ordered("<", builder.sitofp(LANE_NUMBERS, FLOATS), count)
    return builder.select(inside, a, FLOATS(None))


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes, by halves."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (lanes,) = values
        while (half := lanes.type.count // 2) > 0:
            picks = ir.VectorType(ir.IntType(32), half)
            halves = [picks(list(range(start, start + half))) for start in (0, half)]
            lanes = builder.fadd(*(builder.shuffle_vector(lanes, lanes, each) for each in halves))
        return builder.extract_element(lanes, ir.IntType(32)(0))

    return types.float32(vector), build
