"""A second ensemble, which foretells the size of a numeric prediction's error."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..ensemble.fitting import Fit, Fitter
from ..ensemble.recipe import AnyRecipe
from ..tasks.task import Head, Outcomes
from ..validation.groups import renumbered
from ..validation.split import Split

_FOLDS = 3


def fit_spread(
    fitter: Fitter,
    predictions: np.ndarray,
    rows: np.ndarray,
    apart: np.ndarray | None,
    make_recipes: Callable[[list[Head]], Sequence[AnyRecipe]],
) -> Fit | None:
    """From the errors of the held-out `rows`. None for a task that needs no spread."""
    outcomes = fitter.outcomes
    wanted = fitter.task.spread_task(outcomes.take(rows), predictions[rows])
    if wanted is None:
        return None
    task, sizes = wanted
    n_rows = len(outcomes.targets)
    targets = np.full(n_rows, sizes.mean())
    targets[rows] = sizes
    fitter = replace(fitter, task=task, outcomes=Outcomes(targets, outcomes.weights), trend=None)
    groups = np.arange(len(rows)) if apart is None else renumbered(apart[rows])
    recipes = make_recipes(task.heads(fitter.outcomes)) if groups.any() else []
    folds = fitter.rng.permutation(groups.max() + 1)[groups] % _FOLDS
    splits = [Split(folds != fold, folds == fold, 0, fold) for fold in range(folds.max() + 1)]
    return fitter.fit(recipes, [split.among(rows, n_rows) for split in splits])
