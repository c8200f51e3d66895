"""The kernel that takes rows down the trees."""

import numpy as np
from numba import types

from ..compiling import entry_point
from .forest import Forest, Trees

_BLOCK_ROWS = 512  # These stay in the cache while all trees are walked.


def _walk(
    links: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    roots: np.ndarray,
    x: np.ndarray,
    sums: np.ndarray,
    room: np.ndarray,
) -> None:
    """A block's rows take each step together, so that none waits for its own last step."""
    nodes, moving = room[0], room[1]
    for first in range(0, len(x), _BLOCK_ROWS):
        n_rows = min(_BLOCK_ROWS, len(x) - first)
        for tree in range(len(roots)):
            for row in range(n_rows):
                nodes[row] = roots[tree, 0]
                moving[row] = row
            n_moving = n_rows if roots[tree, 0] >= 0 else 0
            while n_moving:
                n_left = 0
                for place in range(n_moving):
                    own = np.uint64(moving[place])
                    fork = np.uint64(nodes[own])
                    is_above = x[np.uint64(first) + own, np.uint64(links[fork, 0])] > thresholds[fork]
                    node = links[fork, np.uint64(1 + is_above)]
                    nodes[own] = node
                    moving[np.uint64(n_left)] = own
                    n_left += node >= 0
                n_moving = n_left
            for unit in range(leaves.shape[1]):
                target = np.uint64(roots[tree, 1] + unit)
                for row in range(n_rows):
                    sums[np.uint64(first + row), target] += leaves[np.uint64(-1 - nodes[row]), unit]


_WHOLE, _FLOATS = types.int32[:, ::1], types.float32[:, ::1]
_ROWS = types.Array(types.float32, 2, "C", readonly=True)
walk = entry_point(
    _walk,
    types.void(_WHOLE, types.float32[::1], _FLOATS, _WHOLE, _ROWS, _FLOATS, _WHOLE),
    "its walker of trees for this machine (1 s)",
)


class ForestPredictor:
    def __init__(self, forest: Forest, weights: list[np.ndarray]) -> None:
        trees = Trees(*weights)
        self._forest = forest
        self._bias = trees.bias
        links = np.ascontiguousarray(trees.forks[:, [0, 2, 3]], np.int32)
        self._tables = links, trees.forks[:, 1].copy(), trees.leaves, trees.roots.astype(np.int32)

    def __call__(self, x: np.ndarray, activate: bool = True) -> np.ndarray:
        assert x.shape[1:] == self._forest.input_shape and not activate
        sums = np.tile(self._bias, (len(x), 1))
        walk(*self._tables, x, sums, np.empty((2, _BLOCK_ROWS), np.int32))
        return self._forest.outputs(sums)
