"""The members that some splits have trained so far, with what they say about their held-out rows."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import cast

import numpy as np

from ..data.matrix import Matrix
from ..engines.protocol import Block
from ..training.examples import NO_WEIGHTS
from ..validation.split import Split
from .member import Shape, linked
from .recipe import AnyRecipe, Recipe
from .training import Job, Trained, Workers, train_members
from .trend import Trend


class Candidates:
    def __init__(
        self,
        x: Matrix,
        labels: np.ndarray,
        weights: np.ndarray | None,
        trend: Trend | None,
        splits: list[Split],
        seed: int,
        workers: Workers,
    ) -> None:
        self.splits = splits
        self.trained: dict[tuple[str, Split], tuple[Shape, list[np.ndarray]]] = {}
        weights = NO_WEIGHTS if weights is None else weights.astype(np.float32)
        self._whole = Block(cast(np.ndarray, x), labels, weights, np.zeros(0, np.int64))
        self._detrended = self._whole._replace(labels=labels - trend.outputs) if trend else self._whole
        self._trend = trend
        self._seed = seed
        self._workers = workers
        self._times_held_out = np.array([split.held_out for split in splits]).sum(axis=0, dtype=np.float32)
        self._outputs: dict[str, np.ndarray] = {}
        self._reliances: defaultdict[Split, list[np.ndarray]] = defaultdict(list)

    def train(self, recipes: Sequence[AnyRecipe], splits: list[Split]) -> None:
        """Those that are still missing. The guided ones come second, and hear only from their own split."""
        guided = [recipe for recipe in recipes if isinstance(recipe, Recipe) and recipe.is_guided]
        guided_kinds = {recipe.kind for recipe in guided}
        first = [recipe for recipe in recipes if recipe.kind not in guided_kinds]
        self._train(
            [(recipe, split) for recipe in first for split in splits], recipes, are_scouts=bool(guided)
        )
        self._train([(self._guided(recipe, split), split) for recipe in guided for split in splits], recipes)

    def outputs(self, recipes: Sequence[AnyRecipe], rows: np.ndarray) -> np.ndarray:
        """By kind, row and unit."""
        return np.array([self._outputs[recipe.kind][rows] for recipe in recipes], np.float64)

    def _guided(self, recipe: Recipe, split: Split) -> Recipe:
        reliances = self._reliances[split]
        return recipe.guided_by(np.mean(reliances, axis=0)) if reliances else recipe

    def _train(
        self, wanted: list[tuple[AnyRecipe, Split]], in_all: Sequence[AnyRecipe], are_scouts: bool = False
    ) -> None:
        jobs = [
            self._job(recipe, split, are_scouts)
            for recipe, split in wanted
            if (recipe.kind, split) not in self.trained
        ]
        for job, member in zip(jobs, train_members(jobs, self._workers) if jobs else (), strict=True):
            self._keep(job, member)
            if self._workers.progress:
                n_done = sum(
                    (recipe.kind, split) in self.trained for recipe in in_all for split in self.splits
                )
                self._workers.progress(n_done / (len(in_all) * len(self.splits)))

    def _job(self, recipe: AnyRecipe, split: Split, is_scout: bool) -> Job:
        seed = self._seed, zlib.crc32(recipe.kind.encode()), split.repeat, split.fold
        return Job(recipe, split, seed, self._whole if recipe.ceiling else self._detrended, is_scout)

    def _keep(self, job: Job, member: Trained) -> None:
        recipe, split, *_ = job
        self.trained[recipe.kind, split] = member.network, member.weights
        if member.reliance is not None:
            self._reliances[split].append(member.reliance)
        own = linked(member.outputs, recipe.ceiling)
        if self._trend and recipe.ceiling is None:
            own = own + self._trend.outputs[split.held_out]
        if recipe.kind not in self._outputs:
            self._outputs[recipe.kind] = np.zeros((len(split.held_out), recipe.units), np.float32)
        self._outputs[recipe.kind][split.held_out] += own / self._times_held_out[split.held_out, None]
