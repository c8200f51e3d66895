"""Cutting a step's instructions into phases, and each phase into a piece for each thread.

Reading what another core has just written is slow, so threads exchange as little as they can. With a
large batch, each takes its own examples through every layer and back, and they meet only for the update.
With a small batch, each takes its own units of every layer, and so keeps its weights to itself.
"""

from enum import Enum, auto
from typing import Any

import numpy as np

from .instructions import INSTRUCTION, Code, padded

Instruction = dict[str, Any]


class Split(Enum):
    EXAMPLES = auto()
    UNITS = auto()
    UPDATES = auto()  # By units too. No update reads what another writes.
    COPIES = auto()  # Each thread does all of it, for itself.


_PRODUCTS = Code.ENCODE, Code.DENSE, Code.DENSE_BACK
_UNSHARED = Code.PENALTY, Code.TALLY, Code.LOOK_UP_BACK
_SPLITS = {
    **dict.fromkeys((Code.GATHER, Code.LOSS, Code.REGRESSION_LOSS, Code.EMIT, Code.LOOK_UP), Split.EXAMPLES),
    **dict.fromkeys((Code.NORMALIZE, Code.NORMALIZE_BACK, Code.PENALTY), Split.UNITS),
    **dict.fromkeys((Code.TALLY, Code.ENCODE_BACK, Code.UPDATE_KERNEL, Code.UPDATE_TERMS), Split.UPDATES),
    **dict.fromkeys((Code.SUM_EXAMPLES, Code.UPDATE_VECTOR, Code.LOOK_UP_BACK), Split.UPDATES),
    Code.GATHER_OWN: Split.COPIES,
}


def suits_examples(ops: list[Instruction], team: int) -> bool:
    """Whether threads exchange less by taking their own examples than their own units."""
    layers, batch = [op for op in ops if op["code"] == Code.DENSE], ops[0]["batch"]
    return batch >= 64 * team and sum(op["rows"] * (2 * batch - op["depth"]) for op in layers) > 0


def program(versions: list[list[Instruction]], by_examples: bool = False) -> np.ndarray:
    """Each thread's version of the instructions, one after the other, with its share marked."""
    team = len(versions)
    for piece, ops in enumerate(versions if team > 1 else ()):
        before = Split.EXAMPLES
        for op in ops:
            code = op["code"]
            if code in _PRODUCTS:
                split = Split.EXAMPLES if by_examples else Split.UNITS
            else:
                # The others read only what they write, so they follow any split.
                split = _SPLITS.get(code, before)
            reads_all = code == Code.UPDATE_TERMS or (code in _PRODUCTS and not by_examples)
            op["begins_phase"] = before != Split.COPIES and (split != before or reads_all)
            if split == Split.EXAMPLES:
                op["first"], op["last"] = _share(op["batch"], piece, team)
            elif code in _UNSHARED:
                op["stop"] = op["rows"] if piece == team - 1 else 0
            elif split != Split.COPIES:
                op["start"], op["stop"] = _share(op["rows"], piece, team)
            before = split
    return np.array([tuple(op.values()) for ops in versions for op in ops], INSTRUCTION)


def _share(count: int, piece: int, team: int) -> tuple[int, int]:
    size = padded(-(-count // team))
    return piece * size, min(count, (piece + 1) * size)
