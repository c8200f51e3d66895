"""A member with no hidden layer, which only weighs what the text columns say."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...engines.protocol import Objective
from ...network.dense import DenseNetwork
from ...network.encoding import Encoding
from ...network.layers import Dense
from ...network.optimizers import Adam
from ..recipe import Problem, Recipe, chosen

_EPOCHS, _BATCH_SIZE, _LEARNING_RATE = 2, 64, 0.01
_MOST_ROWS = 20_000  # With more, one epoch is enough.


@dataclass(frozen=True)
class Evidence:
    name: str

    def recipe(self, problem: Problem, rng: np.random.Generator) -> Recipe | None:
        profile = problem.profile
        if not profile.evidence:
            return None
        head = problem.head
        terms = profile.summed_evidence()
        network = DenseNetwork((len(profile.inputs),), [Encoding(terms), Dense(head.units, head.activation)])
        start = [np.ones(len(terms)), np.eye(head.units), head.bias]
        # With many outputs, each has few rows to learn its weights from.
        optimizer = Adam(chosen(problem.options.learning_rate, _LEARNING_RATE / head.units))
        return Recipe(
            self.name,
            network,
            Objective(head.loss, optimizer),
            partial(_copies, start),
            _EPOCHS if problem.n_rows <= _MOST_ROWS else 1,
            chosen(problem.options.batch_size, _BATCH_SIZE),
        )


EVIDENCE = Evidence("text")


def _copies(arrays: list[np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
    return [array.astype(np.float32) for array in arrays]
