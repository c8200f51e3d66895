"""Members that are made of trees. Only the effort "best" has them."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...data.sampling import some_rows
from ...engines.protocol import Block
from ...tasks.task import Head
from ...trees.forest import Forest, Trees
from ..recipe import Problem, TreeRecipe

if TYPE_CHECKING:
    from ...trees.growing import Rows

_FEWEST_ROWS = 50
_MOST_CELLS = 20_000_000
_SHARE_FLOOR = 0.01  # Spread over the classes, so that no logit is infinite.
_ROOTS_TRIED = 4  # A fork chooses among at most this many times the root of the number of inputs.
# Boosted trees are smaller on a small table.
_ROWS_FOR_A_LEAF, _FEWEST_LEAVES, _FEWEST_LEAF_ROWS = 100, 8, 5


@dataclass(frozen=True)
class Randomised:
    name: str
    count: int
    most_rows: int = 50_000
    most_units: int = 100
    # A leaf stands for three rows or more, so that none gives a row away.
    leaf_rows: int = 3
    most_leaf_values: int = 6000  # Of each tree, roughly.
    share_of_inputs: float = 0.4

    def recipe(self, problem: Problem, rng: np.random.Generator) -> TreeRecipe | None:
        return _recipe(self, problem)

    def grow(self, rows: "Rows", head: Head, rng: np.random.Generator) -> tuple[Trees, float | None]:
        from ...trees.growing import randomised

        n_rows, n_inputs = rows.x.shape
        trees = randomised(
            rows,
            rng,
            n_estimators=self.count,
            min_samples_leaf=max(self.leaf_rows, n_rows * head.units // self.most_leaf_values // 2),
            max_features=_share_of(n_inputs, self.share_of_inputs),
        )
        return trees, _SHARE_FLOOR / rows.n_classes if rows.n_classes else None


@dataclass(frozen=True)
class Boosted:
    name: str
    leaves: int
    rate: float
    most_trees: int = 1500
    most_rows: int = 1_000_000
    most_units: int = 30
    leaf_rows: int = 20
    share_of_inputs: float = 0.5

    def recipe(self, problem: Problem, rng: np.random.Generator) -> TreeRecipe | None:
        return _recipe(self, problem)

    def grow(self, rows: "Rows", head: Head, rng: np.random.Generator) -> tuple[Trees, float | None]:
        from ...trees.growing import boosted

        n_rows, n_inputs = rows.x.shape
        trees = boosted(
            rows,
            head.bias,
            rng,
            learning_rate=self.rate,
            max_iter=self.most_trees // head.units,
            max_leaf_nodes=int(np.clip(n_rows // _ROWS_FOR_A_LEAF, _FEWEST_LEAVES, self.leaves)),
            min_samples_leaf=int(np.clip(n_rows // _ROWS_FOR_A_LEAF, _FEWEST_LEAF_ROWS, self.leaf_rows)),
            max_features=_share_of(n_inputs, self.share_of_inputs),
            l2_regularization=1,
        )
        return trees, None


RANDOMISED = Randomised("randomised trees", count=50)
BOOSTED = Boosted("boosted trees", leaves=63, rate=0.08)


def _recipe(kind: Boosted | Randomised, problem: Problem) -> TreeRecipe | None:
    places = np.array(problem.profile.usual + problem.profile.evidence)
    head = problem.head
    if (
        problem.n_rows < _FEWEST_ROWS
        or head.units > kind.most_units
        or not len(places)
        or problem.is_additive
    ):
        return None
    return TreeRecipe(kind.name, head, partial(_grow, kind, places, head))


def _grow(
    kind: Boosted | Randomised, places: np.ndarray, head: Head, examples: Block, rng: np.random.Generator
) -> tuple[Forest, list[np.ndarray]]:
    from ...trees.growing import Rows

    n_inputs = examples.x.shape[1]
    chosen = examples.rows[some_rows(len(examples.rows), min(kind.most_rows, _MOST_CELLS // n_inputs))]
    weights = examples.weights[chosen] if len(examples.weights) else None
    n_classes = None if head.activation == "linear" else max(head.units, 2)
    rows = Rows(examples.x[chosen][:, places], examples.labels[chosen, 0], weights, n_classes)
    trees, floor = kind.grow(rows, head, rng)
    trees.forks[:, 0] = places[trees.forks[:, 0].astype(int)]
    return Forest(n_inputs, head.units, [array.shape for array in trees], floor), list(trees)


def _share_of(n_inputs: int, share: float) -> float:
    return min(share, _ROOTS_TRIED / np.sqrt(n_inputs))
