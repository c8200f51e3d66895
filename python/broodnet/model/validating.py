"""Fitting the ensembles that a table's design calls for, each with its honest score."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ..columns.clock import Clock, slow_inputs
from ..columns.schema import Schema
from ..data.matrix import column_of
from ..data.sampling import some_rows
from ..ensemble.ensemble import Branch, Ensemble
from ..ensemble.fitting import Fit, Fitter
from ..ensemble.options import TrainingOptions
from ..ensemble.recipe import Recipe
from ..evaluation.effective import Sampling
from ..tasks.task import Head, Outcomes
from ..validation.forward import stretches
from ..validation.groups import renumbered
from ..validation.split import Split, fold_of_row
from .design import Design, draw_splits
from .held_out import Validation

# From what is predicted, its heads, and the places of the inputs to do without.
RecipeMaker: TypeAlias = Callable[[str, list[Head], Collection[int]], Sequence[Recipe]]

_NO_BOUND = 1e9
_SPREAD_FOLDS = 3
_FEWEST_KNOWN_ROWS = 10
# In standard errors: for the time to help, for a model to lean on a date, and for later rows to be worse.
_TIME_HELPS, _LEANS_ON_DATE, _LATER_ARE_WORSE = 1.5, 2.5, 3
_CLEAR_LOSS_OF_SKILL = 0.2  # Of what the model gains over a constant.
_SHUFFLED_ROWS = 3000
_NEWEST_RANK = 3  # The model file holds no extreme that one row alone has.


@dataclass(frozen=True)
class _Result:
    ensemble: Ensemble
    validation: Validation


@dataclass(frozen=True)
class Validator:
    fitter: Fitter
    schema: Schema
    design: Design
    options: TrainingOptions
    make_recipes: RecipeMaker
    can_branch: bool

    def run(self) -> tuple[Ensemble, list[Validation]]:
        """The ensemble with its branches, and a validation for each kind of new row. The first leads."""
        design = self.design
        hidden = [] if design.subject_place is None else [design.subject_place]
        result = self._fit(design.splits, design.apart, hidden, design.clock, self._who(False))
        branched: list[tuple[Branch, Validation]] = []
        unused = []
        if later := self._try_clocks(result, hidden):
            clock, forward = later
            if clock.spans_a_lifetime:
                unused.append(forward.validation)
            else:
                assert clock.place is not None
                newest = float(np.sort(clock.times)[-_NEWEST_RANK])
                within = replace(
                    result.validation, scope=f"{self._who(False)} from the training rows' period"
                )
                branched.append((Branch(clock.place, -_NO_BOUND, newest, result.ensemble), within))
                result = forward
        known = self._fit_known() if hidden else None
        if known:
            branched.insert(0, (Branch(hidden[0], 0.0, _NO_BOUND, known.ensemble), known.validation))
        tested = [*(validation for _, validation in branched), result.validation]
        validations = [replace(validation, route=route) for route, validation in enumerate(tested)]
        if not (known and design.known_subjects_lead):
            validations.reverse()
        members = result.ensemble
        return Ensemble(
            members.members, members.offsets, [branch for branch, _ in branched], members.spread
        ), validations + unused

    def _who(self, is_known: bool) -> str:
        name = self.design.group_name
        if self.design.groups is None:
            return "new rows"
        return f"rows of a {'known' if is_known else 'new'} {repr(name) if name else 'group'}"

    def _scope(self, who: str, is_own: bool, clock: Clock | None) -> str:
        if is_own:
            return "rows like those that `folds` held out"
        if clock:
            by = f", by {clock.name!r}" if clock.name else ""
            return f"{who}{',' if self.design.groups is not None else ''} later than the training rows{by}"
        if self.design.groups is not None:
            return who
        return (
            f"{who} like the training rows{'' if self.design.copies is None else ', but no copies of them'}"
        )

    def _recipes(self, hidden: list[int]) -> Sequence[Recipe]:
        task = self.fitter.task
        return self.make_recipes(task.kind, task.heads(self.fitter.outcomes), hidden)

    def _splits(self, apart: np.ndarray | None, clock: Clock | None) -> list[Split]:
        strata = self.fitter.task.strata(self.fitter.outcomes.targets)
        return draw_splits(strata, apart, clock, self.options, self.fitter.rng)

    def _fit(
        self, splits: list[Split], apart: np.ndarray | None, hidden: list[int], clock: Clock | None, who: str
    ) -> _Result:
        """The splits keep the groups `apart`, and follow the `clock`."""
        recipes = self._recipes(hidden)
        own = splits is self.design.own_splits
        units = None
        if clock or own:
            # A blend that lacked a whole period would lean against that period's luck.
            units = np.arange(len(self.fitter.x)) if apart is None else renumbered(apart)
        fit = self.fitter.fit(recipes, splits, units)
        rows = np.flatnonzero(fold_of_row(splits) >= 0)
        groups = apart
        if clock:
            fit = self._with_or_without_time(fit, splits, units, hidden, clock, apart)
            groups = np.zeros(len(clock.times), np.intp)
            groups[rows] = self._stretches(clock, fit, rows, apart)
        ensemble = fit.ensemble
        if not np.any([split.training for split in splits], axis=0).all():
            ensemble = self.fitter.refit(fit, self._splits(self.design.copies, None))
        spread, spreads = self._fit_spread(
            fit, rows, apart, hidden + (self._slow_inputs(clock) if clock else [])
        )
        groups = None if groups is None else renumbered(groups).astype(np.int32)
        validation = Validation(
            splits, fit.predictions, spreads, groups, self._scope(who, own, clock), clock is not None
        )
        return _Result(Ensemble(ensemble.members, ensemble.offsets, spread=spread), validation)

    def _fit_spread(
        self, fit: Fit, rows: np.ndarray, apart: np.ndarray | None, hidden: list[int]
    ) -> tuple[Ensemble | None, np.ndarray | None]:
        """The members that foretell the size of the held-out `rows`' errors, and what they did foretell."""
        outcomes = self.fitter.outcomes
        wanted = self.fitter.task.spread_task(outcomes.take(rows), fit.predictions[rows])
        if wanted is None:
            return None, None
        task, sizes = wanted
        everywhere = np.full(len(outcomes.targets), sizes.mean())
        everywhere[rows] = sizes
        fitter = replace(self.fitter, task=task, outcomes=Outcomes(everywhere, outcomes.weights), trend=None)
        groups = np.arange(len(rows)) if apart is None else renumbered(apart[rows])
        recipes = self.make_recipes("spread", task.heads(fitter.outcomes), hidden) if groups.any() else []
        folds = fitter.rng.permutation(groups.max() + 1)[groups] % _SPREAD_FOLDS
        splits = [Split(folds != fold, folds == fold, 0, fold) for fold in range(folds.max() + 1)]
        found = fitter.fit(recipes, [split.among(rows, len(everywhere)) for split in splits])
        return found.ensemble, found.predictions[:, 0]

    def _slow_inputs(self, clock: Clock) -> list[int]:
        return slow_inputs(clock, self.schema, self.fitter.x) if self.can_branch else []

    def _fit_known(self) -> _Result | None:
        """Only the held-out rows whose subject was among the training rows count."""
        design = self.design
        assert design.groups is not None and design.subject_place is not None
        has_code = column_of(self.fitter.x, design.subject_place) >= 0
        if design.own_splits and design.own_splits is not design.splits:
            return self._fit(design.own_splits, design.copies, [], None, self._who(True))
        splits = []
        for split in self._splits(design.copies, design.clock):
            is_known = has_code & np.isin(design.groups, design.groups[split.training])
            splits.append(replace(split, held_out=split.held_out & is_known))
        strata = self.fitter.task.strata(self.fitter.outcomes.targets)[fold_of_row(splits) >= 0]
        if len(strata) < _FEWEST_KNOWN_ROWS or not np.ptp(strata):
            return None
        return self._fit(splits, design.copies, [], design.clock, self._who(True))

    def _with_or_without_time(
        self,
        fit: Fit,
        splits: list[Split],
        units: np.ndarray | None,
        hidden: list[int],
        clock: Clock,
        apart: np.ndarray | None,
    ) -> Fit:
        """Unless the time clearly helps, it would only carry the last period's luck into the future."""
        slow = self._slow_inputs(clock)
        if not slow:
            return fit
        timeless = self.fitter.fit(self._recipes([*hidden, *slow]), splits, units)
        rows = np.flatnonzero(fold_of_row(splits) >= 0)
        gains = self._losses(timeless.predictions[rows], rows) - self._losses(fit.predictions[rows], rows)
        groups = stretches(clock.times[rows], gains[:, None], None if apart is None else apart[rows])
        return fit if self._standard_errors(gains, rows, groups) > _TIME_HELPS else timeless

    def _stretches(self, clock: Clock, fit: Fit, rows: np.ndarray, apart: np.ndarray | None) -> np.ndarray:
        strata = self.fitter.task.strata(self.fitter.outcomes.targets[rows])
        outcomes = np.column_stack([strata, self._losses(fit.predictions[rows], rows)])
        return stretches(clock.times[rows], outcomes, None if apart is None else apart[rows])

    def _try_clocks(self, result: _Result, hidden: list[int]) -> tuple[Clock, _Result] | None:
        """The date that the model leans on most, if its later rows score clearly worse."""
        leanings = [self._leaning(result.ensemble, clock) for clock in self.design.possible_clocks]
        if max(leanings, default=0) < _LEANS_ON_DATE:
            return None
        clock = self.design.possible_clocks[int(np.argmax(leanings))]
        apart = self.design.apart
        forward = self._fit(self._splits(apart, clock), apart, hidden, clock, self._who(False))
        rows = forward.validation.scored
        task = self.fitter.task
        constant = task.predictions(np.zeros((len(rows), task.width)), task.constant(self.fitter.outcomes))
        at_random = self._losses(result.validation.predictions[rows], rows)
        extra = self._losses(forward.validation.predictions[rows], rows) - at_random
        skill = self._losses(constant, rows) - at_random
        is_large = self._mean(extra, rows) > _CLEAR_LOSS_OF_SKILL * self._mean(skill, rows)
        return (
            (clock, forward) if is_large and self._standard_errors(extra, rows) > _LATER_ARE_WORSE else None
        )

    def _leaning(self, ensemble: Ensemble, clock: Clock) -> float:
        """By how many standard errors held-out rows fare worse with their dates shuffled."""
        if not (ensemble.members and self.can_branch and clock.name):
            return 0.0
        folds = fold_of_row(ensemble.splits)
        rows = some_rows(len(folds), _SHUFFLED_ROWS)
        x = self.fitter.x[rows]
        shuffled = x.copy()
        places = self.schema.places()[clock.name]
        shuffled[:, places] = np.random.default_rng(0).permutation(x[:, places])
        rises = np.zeros(len(rows))
        for fold in np.unique(folds[rows]):
            own = folds[rows] == fold
            members = ensemble.of_split(ensemble.splits[fold])
            for sign, inputs in ((1, shuffled), (-1, x)):
                predictions = members.predict(inputs[own], self.fitter.task, self.fitter.workers.engine)
                rises[own] += sign * self._losses(predictions, rows[own])
        return self._standard_errors(rises, rows)

    def _losses(self, predictions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self.fitter.task.row_losses(self.fitter.outcomes.targets[rows], predictions)

    def _mean(self, values: np.ndarray, rows: np.ndarray) -> float:
        return float(np.average(values, weights=self.fitter.outcomes.take(rows).weights))

    def _standard_errors(
        self, values: np.ndarray, rows: np.ndarray, groups: np.ndarray | None = None
    ) -> float:
        return Sampling(self.fitter.outcomes.take(rows).weights, groups).standard_errors(values)
