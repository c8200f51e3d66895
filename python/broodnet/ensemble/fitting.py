"""From recipes and splits to a blended ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from ..data.matrix import Matrix
from ..engines.protocol import Block
from ..tasks.task import Blend, Outcomes, Task
from ..training.examples import NO_WEIGHTS
from ..validation.split import Split, fold_of_row
from .ensemble import Ensemble
from .member import Member
from .recipe import Recipe
from .training import Job, Trained, Workers, train_members

_MOST_PARTS = 5  # With more units, several share the blend that scores them.


class Fit(NamedTuple):
    """`predictions` come from members and a blend that did not learn from the row, and are NaN if none."""

    ensemble: Ensemble
    predictions: np.ndarray
    recipes: Sequence[Recipe]
    blend: Blend


@dataclass(frozen=True)
class Fitter:
    """Fits ensembles to one table."""

    x: Matrix
    outcomes: Outcomes
    task: Task
    seed: int
    rng: np.random.Generator
    workers: Workers

    def fit(self, recipes: Sequence[Recipe], splits: list[Split], units: np.ndarray | None = None) -> Fit:
        """Rows with equal `units` are scored by the same blend. By default, those are a fold's."""
        folds = fold_of_row(splits)
        if not recipes:
            offsets = self.task.constant(self.outcomes)
            predictions = self.task.predictions(np.zeros((len(folds), len(offsets))), offsets)
            predictions[folds < 0] = np.nan
            return Fit(Ensemble([], offsets), predictions, recipes, Blend(np.zeros(0), offsets))
        jobs = self._jobs(recipes, splits)
        trained = self._train(jobs)
        outputs = {recipe.kind: np.zeros((len(folds), recipe.network.units)) for recipe in recipes}
        times_held_out = np.array([split.held_out for split in splits]).sum(axis=0, dtype=np.float32)
        for job, member in zip(jobs, trained, strict=True):
            held_out = job.split.held_out
            outputs[job.recipe.kind][held_out] += member.outputs / times_held_out[held_out, None]
        blend, predictions = self._blend(
            np.array(list(outputs.values())), folds, folds if units is None else units
        )
        return Fit(_blended(jobs, trained, recipes, blend), predictions, recipes, blend)

    def refit(self, fit: Fit, splits: list[Split]) -> Ensemble:
        """The same recipes and blend, trained on other splits."""
        counted = [recipe for recipe, share in zip(fit.recipes, fit.blend.shares, strict=True) if share]
        if not counted:
            return fit.ensemble
        jobs = self._jobs(counted, splits)
        return _blended(jobs, self._train(jobs), fit.recipes, fit.blend)

    def _jobs(self, recipes: Sequence[Recipe], splits: list[Split]) -> list[Job]:
        return [
            Job(recipe, split, (self.seed, number, split.repeat, split.fold))
            for number, recipe in enumerate(recipes)
            for split in splits
        ]

    def _train(self, jobs: list[Job]) -> list[Trained]:
        recipe = jobs[0].recipe
        labels = self.task.training_labels(self.outcomes.targets, recipe.objective.loss, recipe.network.units)
        weights = self.task.training_weights(self.outcomes)
        weights = NO_WEIGHTS if weights is None else weights.astype(np.float32)
        examples = Block(cast(np.ndarray, self.x), labels, weights, np.zeros(0, np.int64))
        return train_members(jobs, examples, self.workers)

    def _blend(self, outputs: np.ndarray, folds: np.ndarray, units: np.ndarray) -> tuple[Blend, np.ndarray]:
        """The blend of all held-out rows, and each row's prediction by a blend of other units' rows."""
        task = self.task
        rows, weights = task.blend_rows(self.outcomes, folds, self.rng)
        sample = Outcomes(self.outcomes.targets[rows], weights)
        parts = np.where(folds < 0, -1, units % _MOST_PARTS)
        blend, *others = task.fit_blends(
            outputs[:, rows], sample, self.outcomes, parts[rows], parts.max() + 1
        )
        predictions = np.full((len(folds), task.width), np.nan)
        for part, (shares, offsets) in enumerate(others):
            own = parts == part
            predictions[own] = task.predictions(np.einsum("k,kru->ru", shares, outputs[:, own]), offsets)
        return blend, predictions


def _blended(jobs: list[Job], trained: list[Trained], recipes: Sequence[Recipe], blend: Blend) -> Ensemble:
    shares = {recipe.kind: share for recipe, share in zip(recipes, blend.shares, strict=True)}
    n_splits = len({job.split for job in jobs})
    members = []
    for job, member in zip(jobs, trained, strict=True):
        share = float(np.float32(shares[job.recipe.kind] / n_splits))
        if share:  # A kind with none would only slow predictions down.
            members.append(Member(job.recipe.kind, job.recipe.network, job.split, member.weights, share))
    return Ensemble(members, blend.offsets)
