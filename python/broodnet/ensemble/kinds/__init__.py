"""The kinds of member in a default ensemble. docs/accuracy.md gives the reasons."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..recipe import AnyRecipe, MemberKind, Problem
from . import amounts, classes

# By what they predict, and by effort. The slowest come first, so that threads finish together.
KINDS: dict[str, Mapping[str, Sequence[MemberKind]]] = {
    "classifier": classes.KINDS,
    "regressor": amounts.KINDS,
    "spread": amounts.SPREAD_KINDS,
}
# Each kind's held-out outputs stay in memory until the blend, and take long to learn.
_MOST_CLASSES = 300


def default_recipes(purpose: str, problem: Problem, rng: np.random.Generator) -> list[AnyRecipe]:
    kinds = KINDS[purpose][problem.options.effort]
    if problem.head.units > _MOST_CLASSES:
        kinds = [kind for kind in kinds if kind.name in classes.FOR_MANY]
    return [recipe for kind in kinds if (recipe := kind.recipe(problem, rng))]
