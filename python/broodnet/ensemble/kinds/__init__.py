"""The kinds of member in a default ensemble. docs/accuracy.md gives the reasons."""

import numpy as np

from ..recipe import MemberKind, Problem, Recipe
from .evidence import EVIDENCE
from .perceptron import CAUTIOUS, FLEXIBLE, RARE_LEVELS, SMOOTH, SPARSE

# The slowest come first, so that threads finish together.
KINDS: tuple[MemberKind, ...] = (FLEXIBLE, SMOOTH, SPARSE, CAUTIOUS, RARE_LEVELS, EVIDENCE)


def default_recipes(problem: Problem, rng: np.random.Generator) -> list[Recipe]:
    return [recipe for kind in KINDS if (recipe := kind.recipe(problem, rng))]
