"""How threads share the steps of one network, without locks.

A step is a series of phases, and a phase has one piece for each thread. A thread claims its own piece,
then any that nobody has claimed, then waits for the phase to finish. So a thread that starts late, or
that the system has put aside, holds nobody up.
"""

import sys
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...compiling import kernel
from .vectors import address

# Counters lie a cache line apart: the finished pieces first, then each piece's last claimed phase.
_GAP = 16
_SPINS_BEFORE_YIELDING = 20_000


def new_board(team: int) -> np.ndarray:
    return np.zeros(_GAP * (team + 1), np.int64)


def _atomic(emit: Any) -> Any:
    @intrinsic
    def operation(_: Any, board: Any, at: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, address(context, builder, board, values[0], values[1], span=1), values[2])

        return types.int64(board, types.int64, types.int64), build

    return operation


_add = _atomic(lambda builder, counter, value: builder.atomic_rmw("add", counter, value, "acq_rel"))
_raise_to = _atomic(lambda builder, counter, value: builder.atomic_rmw("max", counter, value, "acq_rel"))
_distance_to = _atomic(
    lambda builder, counter, value: builder.sub(value, builder.load_atomic(counter, "acquire", 8))
)


@intrinsic
def _yield_processor(_: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = "SwitchToThread" if sys.platform == "win32" else "sched_yield"
        function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.IntType(32), []), name)
        return builder.call(function, [])

    return types.int32(), build


@kernel
def claim(board: np.ndarray, piece: int, phase: int) -> bool:
    """Phases count from 1."""
    at = _GAP * (piece + 1)
    return _distance_to(board, at, phase) > 0 and _raise_to(board, at, phase) < phase


@kernel
def finish(board: np.ndarray) -> None:
    _add(board, 0, 1)


@kernel
def wait(board: np.ndarray, pieces: int) -> None:
    spins = 0
    while _distance_to(board, 0, pieces) > 0:
        spins += 1
        if spins > _SPINS_BEFORE_YIELDING:
            _yield_processor()
