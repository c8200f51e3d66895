"""The kinds of member in a default ensemble. docs/accuracy.md gives the reasons."""

import numpy as np

from ..recipe import MemberKind, Problem, Recipe
from . import amounts
from .evidence import EVIDENCE
from .perceptron import CAUTIOUS, CODES, FLEXIBLE, RARE_LEVELS, SMOOTH, SPARSE

# By what they predict. The slowest come first, so that threads finish together.
KINDS: dict[str, tuple[MemberKind, ...]] = {
    "classifier": (FLEXIBLE, SMOOTH, SPARSE, CAUTIOUS, CODES, RARE_LEVELS, EVIDENCE),
    "regressor": (*amounts.KINDS, EVIDENCE),
    "spread": amounts.SPREAD_KINDS,
}


def default_recipes(purpose: str, problem: Problem, rng: np.random.Generator) -> list[Recipe]:
    return [recipe for kind in KINDS[purpose] if (recipe := kind.recipe(problem, rng))]
