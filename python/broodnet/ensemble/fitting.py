"""From recipes and splits to a blended ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..data.matrix import Matrix
from ..tasks.task import Blend, Outcomes, Task
from ..validation.split import Split, fold_of_row
from .candidates import Candidates
from .efforts import EFFORTS, Effort
from .ensemble import Ensemble
from .member import Member
from .recipe import AnyRecipe
from .seats import seats, worthy
from .training import Workers
from .trend import Trend

_MOST_PARTS = 5  # With more units, several share the blend that scores them.
_FEWEST_RACING_ROWS = (
    1500  # So many held-out rows of one split can tell which kinds are not worth the others.
)


class Fit(NamedTuple):
    """`predictions` come from members and a blend that did not learn from the row, and are NaN if none."""

    ensemble: Ensemble
    predictions: np.ndarray
    recipes: Sequence[AnyRecipe]  # Those that count, in the order of the blend's shares.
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
    effort: Effort = EFFORTS["normal"]

    def fit(self, recipes: Sequence[AnyRecipe], splits: list[Split], units: np.ndarray | None = None) -> Fit:
        """Rows with equal `units` are scored by the same blend. By default, those are a fold's."""
        folds = fold_of_row(splits)
        if not recipes:
            offsets = self.task.constant(self.outcomes)
            predictions = self.task.predictions(np.zeros((len(folds), len(offsets))), offsets)
            predictions[folds < 0] = np.nan
            return Fit(Ensemble([], offsets), predictions, recipes, Blend(np.zeros(0), offsets))
        candidates = self._candidates(recipes, splits)
        rows, weights = self.task.blend_rows(self.outcomes, folds, self.rng)
        raced = splits[-1].held_out[rows]
        if len(recipes) > 1 and raced.sum() >= _FEWEST_RACING_ROWS and splits[-1].repeat == 0:
            candidates.train(recipes, splits[-1:])
            recipes = self._worthy(candidates, recipes, rows[raced], weights[raced])
        candidates.train(recipes, splits)
        recipes = self._worthy(candidates, recipes, rows, weights)

        parts = np.where(folds < 0, -1, (folds if units is None else units) % _MOST_PARTS)
        weightings = [weights, *(weights * (parts[rows] != part) for part in range(parts.max() + 1))]
        blend, *others = self._blends(candidates, recipes, rows, weightings)
        predictions = np.full((len(folds), self.task.width), np.nan)
        for part, (shares, offsets) in enumerate(others):
            own = np.flatnonzero(parts == part)
            blended = np.einsum("k,kru->ru", shares, candidates.outputs(recipes, own))
            predictions[own] = self.task.predictions(blended, offsets)
        return Fit(self._blended(candidates, recipes, blend), predictions, recipes, blend)

    def refit(self, fit: Fit, splits: list[Split]) -> Ensemble:
        """The same recipes and blend, trained on other splits."""
        if not fit.recipes:
            return fit.ensemble
        candidates = self._candidates(fit.recipes, splits)
        candidates.train(fit.recipes, splits)
        return self._blended(candidates, fit.recipes, fit.blend)

    def _candidates(self, recipes: Sequence[AnyRecipe], splits: list[Split]) -> Candidates:
        labels = self.task.training_labels(self.outcomes.targets, recipes[0].loss, recipes[0].units)
        weights = self.task.training_weights(self.outcomes)
        return Candidates(self.x, labels, weights, self.trend, splits, self.seed, self.workers)

    def _blends(
        self,
        candidates: Candidates,
        recipes: Sequence[AnyRecipe],
        rows: np.ndarray,
        weightings: list[np.ndarray],
    ) -> list[Blend]:
        sample = Outcomes(self.outcomes.targets[rows], weightings[0])
        return self.task.fit_blends(candidates.outputs(recipes, rows), sample, self.outcomes, weightings)

    def _worthy(
        self, candidates: Candidates, recipes: Sequence[AnyRecipe], rows: np.ndarray, weights: np.ndarray
    ) -> list[AnyRecipe]:
        """A kind with next to no share would only slow things down."""
        (blend,) = self._blends(candidates, recipes, rows, [weights])
        return list(compress(recipes, worthy(blend.shares, self.effort.least_share)))

    def _blended(self, candidates: Candidates, recipes: Sequence[AnyRecipe], blend: Blend) -> Ensemble:
        splits = candidates.splits
        counts = seats(blend.shares, self.effort.seats(len(splits)), len(splits))
        members = []
        straight_share = 0.0
        # The kinds take the splits in turn, so that all rows have taught some member that predicts.
        for recipe, whole, count, first in zip(recipes, blend.shares, counts, counts.cumsum(), strict=True):
            share = float(np.float32(whole / len(splits)))
            straight_share += share if recipe.ceiling is None else 0
            for number, split in enumerate(splits):
                network, weights = candidates.trained[recipe.kind, split]
                is_reserve = bool((number - first + count) % len(splits) >= count)
                members.append(
                    Member(recipe.kind, network, split, weights, share, recipe.ceiling, is_reserve)
                )
        if trend := self.trend:
            members += [
                Member("trend", trend.network, split, trend.weights, straight_share, is_reserve=number > 0)
                for number, split in enumerate(splits)
            ]
        return Ensemble([member for member in members if member.share], blend.offsets)
