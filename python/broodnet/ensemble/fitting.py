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
from .member import Member, linked
from .recipe import Recipe
from .training import Job, Trained, Workers, train_members
from .trend import Trend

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
    trend: Trend | None = None

    def fit(self, recipes: Sequence[Recipe], splits: list[Split], units: np.ndarray | None = None) -> Fit:
        """Rows with equal `units` are scored by the same blend. By default, those are a fold's."""
        folds = fold_of_row(splits)
        if not recipes:
            offsets = self.task.constant(self.outcomes)
            predictions = self.task.predictions(np.zeros((len(folds), len(offsets))), offsets)
            predictions[folds < 0] = np.nan
            return Fit(Ensemble([], offsets), predictions, recipes, Blend(np.zeros(0), offsets))
        jobs = self._jobs(recipes, splits)
        trained = train_members(jobs, self.workers)
        outputs = {recipe.kind: np.zeros((len(folds), recipe.network.units)) for recipe in recipes}
        times_held_out = np.array([split.held_out for split in splits]).sum(axis=0, dtype=np.float32)
        for job, member in zip(jobs, trained, strict=True):
            held_out = job.split.held_out
            own = linked(member.outputs, job.recipe.ceiling)
            if self.trend and job.recipe.ceiling is None:
                own = own + self.trend.outputs[held_out]
            outputs[job.recipe.kind][held_out] += own / times_held_out[held_out, None]
        blend, predictions = self._blend(
            np.array(list(outputs.values())), folds, folds if units is None else units
        )
        return Fit(self._blended(jobs, trained, recipes, blend), predictions, recipes, blend)

    def refit(self, fit: Fit, splits: list[Split]) -> Ensemble:
        """The same recipes and blend, trained on other splits."""
        counted = [recipe for recipe, share in zip(fit.recipes, fit.blend.shares, strict=True) if share]
        if not counted:
            return fit.ensemble
        jobs = self._jobs(counted, splits)
        return self._blended(jobs, train_members(jobs, self.workers), fit.recipes, fit.blend)

    def _jobs(self, recipes: Sequence[Recipe], splits: list[Split]) -> list[Job]:
        labels = self.task.training_labels(
            self.outcomes.targets, recipes[0].objective.loss, recipes[0].network.units
        )
        weights = self.task.training_weights(self.outcomes)
        weights = NO_WEIGHTS if weights is None else weights.astype(np.float32)
        whole = Block(cast(np.ndarray, self.x), labels, weights, np.zeros(0, np.int64))
        detrended = whole._replace(labels=labels - self.trend.outputs) if self.trend else whole
        return [
            Job(
                recipe,
                split,
                (self.seed, number, split.repeat, split.fold),
                whole if recipe.ceiling else detrended,
            )
            for number, recipe in enumerate(recipes)
            for split in splits
        ]

    def _blend(self, outputs: np.ndarray, folds: np.ndarray, units: np.ndarray) -> tuple[Blend, np.ndarray]:
        """The blend of all held-out rows, and each row's prediction by a blend of other units' rows."""
        task = self.task
        rows, weights = task.blend_rows(self.outcomes, folds, self.rng)
        sample = Outcomes(self.outcomes.targets[rows], weights)
        parts = np.where(folds < 0, -1, units % _MOST_PARTS)
        weightings = [weights, *(weights * (parts[rows] != part) for part in range(parts.max() + 1))]
        blend, *others = task.fit_blends(outputs[:, rows], sample, self.outcomes, weightings)
        predictions = np.full((len(folds), task.width), np.nan)
        for part, (shares, offsets) in enumerate(others):
            own = parts == part
            predictions[own] = task.predictions(np.einsum("k,kru->ru", shares, outputs[:, own]), offsets)
        return blend, predictions

    def _blended(
        self, jobs: list[Job], trained: list[Trained], recipes: Sequence[Recipe], blend: Blend
    ) -> Ensemble:
        splits = list(dict.fromkeys(job.split for job in jobs))
        shares = {
            recipe.kind: float(np.float32(share / len(splits)))
            for recipe, share in zip(recipes, blend.shares, strict=True)
        }
        members = [
            Member(recipe.kind, recipe.network, split, member.weights, shares[recipe.kind], recipe.ceiling)
            for (recipe, split, *_), member in zip(jobs, trained, strict=True)
        ]
        if self.trend:
            share = sum(shares[recipe.kind] for recipe in recipes if recipe.ceiling is None)
            members += [
                Member("trend", self.trend.network, split, self.trend.weights, share) for split in splits
            ]
        # A kind with no share would only slow predictions down.
        return Ensemble([member for member in members if member.share], blend.offsets)
