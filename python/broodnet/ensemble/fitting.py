"""From recipes and splits to a blended ensemble."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from ..engines.protocol import Block
from ..tasks.task import Blend, Outcomes, Task
from ..training.examples import NO_WEIGHTS
from ..validation.split import Split, fold_of_row
from .ensemble import Ensemble
from .matrix import Matrix
from .member import Member
from .recipe import Recipe
from .training import Job, Trained, Workers, train_members


def fit_ensemble(
    x: Matrix,
    outcomes: Outcomes,
    task: Task,
    recipes: Sequence[Recipe],
    splits: list[Split],
    seed: int,
    rng: np.random.Generator,
    workers: Workers,
) -> tuple[Ensemble, np.ndarray]:
    """The ensemble, and each row's prediction by the members that held it out."""
    if not recipes:
        offsets = task.constant(outcomes)
        return Ensemble([], offsets), task.predictions(np.zeros((len(x), len(offsets))), offsets)
    jobs = [
        Job(recipe, split, (seed, number, split.repeat, split.fold))
        for number, recipe in enumerate(recipes)
        for split in splits
    ]
    trained = train_members(jobs, _examples(x, outcomes, task, recipes[0]), workers)
    outputs = {recipe.kind: np.zeros((len(x), recipe.network.units)) for recipe in recipes}
    times_held_out = np.array([split.held_out for split in splits]).sum(axis=0, dtype=np.float32)
    for job, member in zip(jobs, trained, strict=True):
        held_out = job.split.held_out
        outputs[job.recipe.kind][held_out] += member.outputs / times_held_out[held_out, None]
    by_kind = np.array(list(outputs.values()))

    rows, weights = task.blend_rows(outcomes, fold_of_row(splits), rng)
    blend = task.fit_blend(by_kind[:, rows], Outcomes(outcomes.targets[rows], weights), outcomes)
    held_out_predictions = task.predictions(np.einsum("k,kru->ru", blend.shares, by_kind), blend.offsets)
    return _blended(jobs, trained, dict(zip(outputs, blend.shares, strict=True)), blend), held_out_predictions


def _examples(x: Matrix, outcomes: Outcomes, task: Task, recipe: Recipe) -> Block:
    labels = task.training_labels(outcomes.targets, recipe.objective.loss, recipe.network.units)
    weights = task.training_weights(outcomes)
    weights = NO_WEIGHTS if weights is None else weights.astype(np.float32)
    return Block(cast(np.ndarray, x), labels, weights, np.zeros(0, np.int64))


def _blended(jobs: list[Job], trained: list[Trained], shares: dict[str, float], blend: Blend) -> Ensemble:
    n_splits = len(jobs) / len(shares)
    members = []
    for job, member in zip(jobs, trained, strict=True):
        share = float(np.float32(shares[job.recipe.kind] / n_splits))
        if share:  # A kind with none would only slow predictions down.
            members.append(Member(job.recipe.kind, job.recipe.network, job.split, member.weights, share))
    return Ensemble(members, blend.offsets)
