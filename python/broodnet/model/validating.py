"""Fitting the ensembles that a table's design calls for, each with its honest score."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ..columns.clock import Clock, slow_inputs
from ..columns.schema import Schema
from ..data.matrix import column_of
from ..ensemble.ensemble import Branch, Ensemble
from ..ensemble.fitting import Fitter
from ..ensemble.options import TrainingOptions
from ..ensemble.recipe import AnyRecipe
from ..tasks.task import Head
from ..validation.groups import renumbered
from ..validation.split import Split, fold_of_row
from .design import Design, draw_splits
from .held_out import Validation
from .spreads import fit_spread
from .time_checks import LEANS_ON_DATE, LaterRows, leaning

# From what is predicted, its heads, and the places of the inputs to do without.
RecipeMaker: TypeAlias = Callable[[str, list[Head], Collection[int]], Sequence[AnyRecipe]]

_NO_BOUND = 1e9
_FEWEST_KNOWN_ROWS = 10
_NEWEST_RANK = 3  # The model file holds no extreme that one row alone has.


class _Result(NamedTuple):
    ensemble: Ensemble
    validation: Validation


@dataclass(frozen=True)
class Validator:
    fitter: Fitter
    schema: Schema
    design: Design
    options: TrainingOptions
    make_recipes: RecipeMaker
    can_branch: bool  # Whether members can do without some inputs. A user's own network can't.

    def run(self) -> tuple[Ensemble, list[Validation]]:
        """The ensemble with its branches, and a validation for each kind of new row. The first leads."""
        design = self.design
        hidden = [] if design.subject_place is None else [design.subject_place]
        cautious = self._fit(design.splits, design.apart, hidden, design.clock, is_known=False)
        branched: list[tuple[Branch, Validation]] = []
        only_printed = []
        if later := self._try_clocks(cautious, hidden):
            clock, forward = later
            if clock.spans_a_lifetime:
                only_printed.append(forward.validation)
            else:
                branched.append(self._within_period(cautious, clock))
                cautious = forward
        known = self._fit_known() if hidden else None
        if known:
            branched.insert(0, (Branch(hidden[0], 0.0, _NO_BOUND, known.ensemble), known.validation))

        tested = [*(validation for _, validation in branched), cautious.validation]
        validations = [replace(validation, route=route) for route, validation in enumerate(tested)]
        if not (known and design.known_subjects_lead):
            validations.reverse()
        own = cautious.ensemble
        ensemble = Ensemble(own.members, own.offsets, [branch for branch, _ in branched], own.spread)
        return ensemble, validations + only_printed

    def _fit(
        self,
        splits: list[Split],
        apart: np.ndarray | None,
        hidden: list[int],
        clock: Clock | None,
        is_known: bool,
    ) -> _Result:
        """The splits keep the groups `apart`, and follow the `clock`."""
        fitter = self.fitter
        are_own = splits is self.design.own_splits
        units = None
        if clock or are_own:
            # A blend that lacked a whole period would lean against that period's luck.
            units = np.arange(len(fitter.x)) if apart is None else renumbered(apart)
        fit = fitter.fit(self._recipes(hidden), splits, units)
        rows = np.flatnonzero(fold_of_row(splits) >= 0)
        groups = apart
        if clock:
            later = LaterRows(fitter, clock, rows, apart)
            if self.can_branch and (slow := slow_inputs(clock, self.schema, fitter.x)):
                # Unless the time clearly helps, it would only carry the last period's luck into the future.
                hidden = hidden + slow
                timeless = fitter.fit(self._recipes(hidden), splits, units)
                fit = fit if later.time_helps(fit.predictions, timeless.predictions) else timeless
            groups = later.dependent_groups(fit.predictions)

        final = fit.ensemble
        if not np.any([split.training for split in splits], axis=0).all():
            final = fitter.refit(fit, self._splits(self.design.copies, None))
        spread = fit_spread(
            fitter, fit.predictions, rows, apart, lambda heads: self.make_recipes("spread", heads, hidden)
        )
        validation = Validation(
            splits,
            fit.predictions,
            spread.predictions[:, 0] if spread else None,
            None if groups is None else renumbered(groups).astype(np.int32),
            "rows like those that `folds` held out" if are_own else self.design.scope(is_known, clock),
            is_forward=clock is not None,
        )
        return _Result(
            Ensemble(final.members, final.offsets, spread=spread.ensemble if spread else None), validation
        )

    def _fit_known(self) -> _Result | None:
        """Only the held-out rows whose subject was among the training rows count."""
        design = self.design
        assert design.groups is not None and design.subject_place is not None
        if design.own_splits and design.own_splits is not design.splits:
            return self._fit(design.own_splits, design.copies, [], None, is_known=True)
        has_code = column_of(self.fitter.x, design.subject_place) >= 0
        splits = []
        for split in self._splits(design.copies, design.clock):
            is_known = has_code & np.isin(design.groups, design.groups[split.training])
            splits.append(replace(split, held_out=split.held_out & is_known))
        strata = self._strata[fold_of_row(splits) >= 0]
        if len(strata) < _FEWEST_KNOWN_ROWS or not np.ptp(strata):
            return None
        return self._fit(splits, design.copies, [], design.clock, is_known=True)

    def _try_clocks(self, at_random: _Result, hidden: list[int]) -> tuple[Clock, _Result] | None:
        """The date that the model leans on most, if its later rows score clearly worse."""
        clocks = self.design.possible_clocks if self.can_branch else []
        places = self.schema.places() if clocks else {}
        leanings = [leaning(self.fitter, at_random.ensemble, places[str(clock.name)]) for clock in clocks]
        if max(leanings, default=0) < LEANS_ON_DATE:
            return None
        clock = clocks[int(np.argmax(leanings))]
        apart = self.design.apart
        forward = self._fit(self._splits(apart, clock), apart, hidden, clock, is_known=False)
        rows = np.intersect1d(forward.validation.scored, at_random.validation.scored)
        later = LaterRows(self.fitter, clock, rows, apart)
        if len(rows) and later.are_harder(forward.validation.predictions, at_random.validation.predictions):
            return clock, forward
        return None

    def _within_period(self, result: _Result, clock: Clock) -> tuple[Branch, Validation]:
        assert clock.place is not None
        newest = float(np.sort(clock.times)[-_NEWEST_RANK])
        scope = f"{self.design.who(is_known=False)} from the training rows' period"
        return Branch(clock.place, -_NO_BOUND, newest, result.ensemble), replace(
            result.validation, scope=scope
        )

    @property
    def _strata(self) -> np.ndarray:
        return self.fitter.task.strata(self.fitter.outcomes.targets)

    def _recipes(self, hidden: list[int]) -> Sequence[AnyRecipe]:
        task = self.fitter.task
        return self.make_recipes(task.kind, task.heads(self.fitter.outcomes), hidden)

    def _splits(self, apart: np.ndarray | None, clock: Clock | None) -> list[Split]:
        return draw_splits(self._strata, apart, clock, self.options, self.fitter.rng)
