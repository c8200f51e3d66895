from typing import NamedTuple

import numpy as np
import pytest

from broodnet.columns.kind import Input
from broodnet.ensemble.ensemble import Ensemble
from broodnet.ensemble.fitting import Fitter
from broodnet.ensemble.input_layer import InputProfile
from broodnet.ensemble.kinds import default_recipes
from broodnet.ensemble.options import TrainingOptions
from broodnet.ensemble.recipe import Problem
from broodnet.ensemble.training import Workers
from broodnet.model.own_network import own_recipe
from broodnet.tasks import Classification
from broodnet.tasks.classes import Classes
from broodnet.tasks.task import Outcomes
from broodnet.validation.split import random_splits


class Fit(NamedTuple):
    ensemble: Ensemble
    task: Classification
    splits: list
    out_of_fold: np.ndarray

    def probabilities(self, x, threads=1):
        return self.ensemble.predict(x, self.task, threads=threads)


@pytest.fixture(scope="session")
def simulated():
    """Three numbers and a category, with each row's true chance of class 1."""

    def make(rows, seed=0, shift=0.0):
        rng = np.random.default_rng(seed)
        x = np.column_stack([rng.uniform(-2, 2, (rows, 3)), rng.integers(4, size=rows)]).astype(np.float32)
        chances = 1 / (1 + np.exp(-(1.5 * x[:, 0] + 2 * (x[:, 1] > 0.5) - (x[:, 3] == 2) - 0.5 + shift)))
        inputs = (*(Input(name, "number") for name in "abc"), Input("d", "code", 4))
        return x, (rng.random(rows) < chances).astype(np.intp), inputs, chances

    return make


@pytest.fixture(scope="session")
def fit():
    def run(x, codes, inputs, *, threads=2, progress=None, **given):
        rng = np.random.default_rng(1)
        task = Classification(Classes(np.arange(codes.max() + 1)), None, given.pop("class_weight", None))
        outcomes = Outcomes(codes, given.pop("sample_weight", None))
        groups, network = given.pop("groups", None), given.pop("network", None)
        options = TrainingOptions(**given)
        recipes = []
        if network:
            recipes = [own_recipe(network, len(inputs), task, options)]
        elif inputs:
            recipes = default_recipes(
                task.kind, Problem(len(x), InputProfile(x, inputs), task.heads(outcomes), options), rng
            )
        splits = random_splits(codes, groups, options.folds, options.repeats, rng)
        workers = Workers("auto", threads, progress)
        ensemble, out_of_fold, *_ = Fitter(x, outcomes, task, 1, rng, workers).fit(recipes, splits)
        return Fit(ensemble, task, splits, out_of_fold)

    return run
