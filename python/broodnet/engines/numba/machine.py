"""The one compiled entry point: it runs a program once for each batch of a block."""

import functools
from typing import Any

import numba
import numpy as np
from numba import types

from ...compiling import entry_point
from .activations import activate, activate_back, normalize, normalize_back
from .crosses import look_up, look_up_back
from .dense import dense, gather, sum_examples, turn
from .encoding import encode, encode_back
from .instructions import INSTRUCTION, PLACED_TERM, Code, Rule, padded
from .outputs import emit, loss, tally
from .regression import regression_loss
from .teamwork import claim, finish, wait
from .updates import adam_correction, penalty, update, update_kernel


def _run(
    program: Any,
    terms: Any,
    term_starts: np.ndarray,
    state: np.ndarray,
    work: np.ndarray,
    x: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    rates: np.ndarray,
    steps_before: int,
    seed: int,
    outputs: np.ndarray,
    totals: np.ndarray,
    board: np.ndarray,
    team: int,
    me: int,
) -> None:
    # `program` holds a version of the instructions for each piece, one after the other.
    length = len(program) // team
    batch, phase, rule = program[0].batch, 0, program[length - 1]
    for step in range((len(rows) + batch - 1) // batch):
        examples = rows[step * batch : (step + 1) * batch]
        count, pace = len(examples), (0.0, 1.0, 0.0, 0.0)
        # A training program ends with an update.
        if len(rates) and rule.variant == Rule.NADAM:
            at = len(pace) * step
            pace = (
                np.float64(rates[at]),
                np.float64(rates[at + 1]),
                np.float64(rates[at + 2]),
                np.float64(rates[at + 3]),
            )
        elif len(rates):
            correction = adam_correction(rule, steps_before + step + 1) if rule.variant == Rule.ADAM else 1.0
            pace = (np.float64(rates[step]), correction, 0.0, 0.0)
        key = (seed + steps_before + step) * 0x2545F4914F6CDD1D >> 32
        begin = 0
        while begin < length:
            end, phase = begin + 1, phase + 1
            while end < length and not program[end].begins_phase:
                end += 1
            for other in range(me, me + team):
                piece = other if other < team else other - team
                if team > 1 and not claim(board, piece, phase):
                    continue
                for op in program[piece * length + begin : piece * length + end]:
                    code, first, last = op.code, op.first, min(op.last, count)
                    if op.start >= op.stop or first >= last:
                        continue
                    if code <= Code.GATHER_OWN:
                        gather(op, first, last, work, x, rows[step * batch :])
                    elif code == Code.ENCODE:
                        encode(op, first, last, work, state, terms, term_starts)
                    elif code == Code.DENSE or code == Code.DENSE_BACK:
                        dense(op, first, last, work, state, code == Code.DENSE_BACK)
                    elif code == Code.NORMALIZE:
                        normalize(op, count, work, state)
                    elif code == Code.ACTIVATE:
                        activate(op, first, last, work, state, key)
                    elif code == Code.TRANSPOSE:
                        turn(op, first, last, work)
                    elif code == Code.EMIT:
                        emit(op, first, last, work, outputs, step * batch)
                    elif code == Code.PENALTY:
                        totals[0] += count * penalty(op, state)
                    elif code == Code.LOSS:
                        loss(op, first, last, work, labels, weights, examples)
                    elif code == Code.REGRESSION_LOSS:
                        regression_loss(op, first, last, work, labels, weights, examples)
                    elif code == Code.TALLY:
                        tally(op, count, work, totals)
                    elif code == Code.ACTIVATE_BACK:
                        activate_back(op, first, last, work)
                    elif code == Code.NORMALIZE_BACK:
                        normalize_back(op, count, work)
                    elif code == Code.ENCODE_BACK:
                        encode_back(op, count, work, terms, term_starts)
                    elif code == Code.LOOK_UP:
                        look_up(op, first, last, work, state)
                    elif code == Code.LOOK_UP_BACK:
                        look_up_back(op, count, work)
                    elif code == Code.SUM_EXAMPLES:
                        sum_examples(op, count, work)
                    elif code == Code.UPDATE_KERNEL:
                        update_kernel(op, count, work, state, pace)
                    else:
                        size = padded(op.stop - op.start)
                        update(op, size, work, op.source + op.start, state, op.weights + op.start, pace)
                if team > 1:
                    finish(board)
            if team > 1:
                wait(board, phase * team)
            begin = end


@functools.cache
def machine() -> Any:
    def given(dtype: Any, dimensions: int = 1) -> Any:
        return types.Array(dtype, dimensions, "C", readonly=True)

    floats, whole = types.float32, types.int64
    tables = numba.from_dtype(INSTRUCTION)[::1], numba.from_dtype(PLACED_TERM)[::1], whole[::1]
    block = given(floats, 2), given(floats, 2), given(floats), given(whole)
    steps = floats[::1], whole, whole
    results = floats[:, ::1], types.float64[::1]
    team = whole[::1], whole, whole
    return entry_point(_run, (*tables, floats[::1], floats[::1], *block, *steps, *results, *team))
