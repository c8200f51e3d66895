"""The shape of a member that is made of trees."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from ..aliases import State
from ..arguments import whole_number
from ..network.layer import Weight
from ..network.weighted import Weighted
from ..storage.checks import optional, positive

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

MOST_NODES = 2**24  # Up to here, float32 holds their numbers exactly.
_TREE_WORK = 1000  # As many multiply-adds take as long as a walk down a tree.


class Trees(NamedTuple):
    """A forest's weights. A node is a fork's number from 0, or `-1 - number` of a leaf."""

    forks: np.ndarray  # Source, threshold, the node for inputs up to the threshold, and the one for others.
    leaves: np.ndarray  # What each adds to its tree's sums.
    roots: np.ndarray  # Each tree's first node, and the first of the sums that it adds to.
    bias: np.ndarray  # Where the sums start.


class Forest(Weighted):
    """The outputs are the sums. With a `floor`, those are the classes' shares, and become logits."""

    def __init__(
        self, n_inputs: int, units: int, shapes: Sequence[tuple[int, ...]], floor: float | None = None
    ) -> None:
        super().__init__([Weight(*pair, "zeros") for pair in zip(Trees._fields, shapes, strict=True)])
        self.input_shape = (n_inputs,)
        self.units = units
        self.floor = floor

    @property
    def n_trees(self) -> int:
        return self.weights[Trees._fields.index("roots")].shape[0]

    @property
    def work(self) -> int:
        return _TREE_WORK * self.n_trees

    def outputs(self, sums: np.ndarray) -> np.ndarray:
        if self.floor is None:
            return sums
        logits = np.log(sums.clip(0) + np.float32(self.floor))
        return np.diff(logits) if self.units == 1 else logits - logits.mean(axis=1, keepdims=True)

    def checked_weights(self, arrays: "Sequence[ArrayLike]", partial: bool = False) -> list[np.ndarray]:
        """The kernel trusts the nodes, so each must exist, and come after the fork that leads to it."""
        trees = Trees(*super().checked_weights(arrays))
        sources, _, *children = trees.forks.T
        roots, first_sums = trees.roots.T
        (n_sums,) = trees.bias.shape
        n_leaves, width = trees.leaves.shape
        if not (
            _are_within(sources, 0, self.input_shape[0])
            and all(_are_within(nodes, -n_leaves, len(sources)) for nodes in (roots, *children))
            and all(((nodes < 0) | (nodes > np.arange(len(nodes)))).all() for nodes in children)
            and _are_within(first_sums, 0, n_sums - width + 1)
            and len(children) == 2
            and n_sums == (self.units if self.floor is None else max(self.units, 2))
        ):
            raise ValueError("a tree leads to a node, an input or an output that it can't have")
        return list(trees)

    def to_dict(self) -> State:
        shapes = [weight.shape for weight in self.weights]
        return {"n_inputs": self.input_shape[0], "units": self.units, "shapes": shapes, "floor": self.floor}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        shapes = [
            tuple(whole_number(size, "shapes", 0, MOST_NODES) for size in each) for each in stored["shapes"]
        ]
        n_inputs, units = (whole_number(stored[name], name) for name in ("n_inputs", "units"))
        return cls(n_inputs, units, shapes, optional(stored["floor"], positive))


def _are_within(values: np.ndarray, start: int, stop: int) -> bool:
    return bool(((values >= start) & (values < stop) & (values % 1 == 0)).all())
