"""Exponentials, logarithms and random numbers on vectors. Kernels call them without `builder`."""

import math
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.extending import intrinsic

from .vectors import FLOATS, INTEGERS, LANE_NUMBERS, call_llvm, lanewise, spread, vector

# Minimax fits, from the constant term up: 2^r for r within 1/2 of zero, to 1e-7 of its size.
_POWER_OF_TWO = 1.0, 0.693146978, 0.24022242, 0.055507338, 0.00967151834, 0.00132647234
# log2 of the normal tail beyond t, up to TAIL_END. The tail times max(1, t) is good to 1e-7.
_LOG_TAIL = (
    -1.0,
    -1.15111166,
    -0.459136258,
    -0.0527529441,
    0.00747755596,
    -0.000479470831,
    -3.61826138e-05,
    6.46721308e-06,
)
TAIL_END = 6.0


def _polynomial(builder: Any, x: Any, coefficients: Sequence[float]) -> Any:
    """By Estrin's scheme, whose steps need not wait for one another."""
    terms = [FLOATS(float(each)) for each in coefficients]
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2], strict=False)
        terms = [call_llvm(builder, "fmuladd", high, x, low) for low, high in pairs] + terms[
            len(terms) & ~1 :
        ]
        x = builder.fmul(x, x)
    return terms[0]


def _power_of_two(builder: Any, a: Any) -> Any:
    # Adding `rounder` leaves the nearest whole number, with the exponent's bias, in the low bits.
    rounder = FLOATS(1.5 * 2**23 + 127)
    shifted = builder.fadd(a, rounder)
    whole = builder.bitcast(builder.shl(builder.bitcast(shifted, INTEGERS), INTEGERS(23)), FLOATS)
    return builder.fmul(
        _polynomial(builder, builder.fsub(a, builder.fsub(shifted, rounder)), _POWER_OF_TWO), whole
    )


@lanewise(1)
def exp(builder: Any, a: Any) -> Any:
    """e^a for a <= 0. It stops falling at e^-80."""
    a = builder.select(builder.fcmp_ordered(">", FLOATS(-80.0), a), FLOATS(-80.0), a)
    return _power_of_two(builder, builder.fmul(a, FLOATS(1 / math.log(2))))


@lanewise(1)
def normal_tail(builder: Any, t: Any) -> Any:
    """The chance that a standard normal number is above t, for t from 0 to TAIL_END."""
    return _power_of_two(builder, _polynomial(builder, t, _LOG_TAIL))


@lanewise(1)
def normal_hazard(builder: Any, t: Any) -> Any:
    """The normal density at t, divided by `normal_tail(t)`."""
    return _polynomial(builder, t, [-math.log(2) * power * each for power, each in enumerate(_LOG_TAIL)][1:])


def _log1p(builder: Any, a: Any) -> Any:
    """log(1 + a) for a in [0, 1], as the series of 2 atanh(t)."""
    t = builder.fdiv(a, builder.fadd(a, FLOATS(2.0)))
    return builder.fmul(_polynomial(builder, builder.fmul(t, t), [2 / odd for odd in range(1, 14, 2)]), t)


log1p = lanewise(1)(_log1p)


@lanewise(1)
def log(builder: Any, a: Any) -> Any:
    """The logarithm of a finite a >= 1, from its exponent and its mantissa."""
    bits = builder.bitcast(a, INTEGERS)
    n = builder.sub(builder.lshr(bits, INTEGERS(23)), INTEGERS(127))
    mantissa = builder.bitcast(builder.sub(bits, builder.shl(n, INTEGERS(23))), FLOATS)
    rest = _log1p(builder, builder.fsub(mantissa, FLOATS(1.0)))
    return call_llvm(builder, "fmuladd", builder.sitofp(n, FLOATS), FLOATS(math.log(2)), rest)


@intrinsic
def uniform(_: Any, counter: Any) -> Any:
    """Random numbers in [0, 1): hashes of `counter` and the 15 counts after it, so threads share no state."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.add(spread(builder, values[0]), LANE_NUMBERS)
        for shift, multiplier in ((16, 0x7FEB352D), (15, 0x846CA68B - 2**32)):
            bits = builder.mul(builder.xor(bits, builder.lshr(bits, INTEGERS(shift))), INTEGERS(multiplier))
        return builder.fmul(builder.sitofp(builder.lshr(bits, INTEGERS(8)), FLOATS), FLOATS(2.0**-24))

    return vector(types.uint32), build
