"""How the training rows hang together: copies, subjects and time."""

from dataclasses import dataclass, replace

import numpy as np

from ..columns.clock import Clock, date_clocks
from ..columns.code import Subject
from ..columns.date import Date
from ..columns.schema import Schema
from ..data.matrix import Matrix
from ..ensemble.efforts import EFFORTS
from ..ensemble.options import TrainingOptions
from ..errors import InputError
from ..validation.copies import find_copies
from ..validation.forward import forward_splits
from ..validation.groups import joined
from ..validation.own_folds import own_splits
from ..validation.split import Split, random_splits
from .grouping import Grouping
from .settings import Settings
from .training_data import TrainingData


@dataclass(frozen=True)
class Design:
    """The arrays are by the matrix's rows."""

    copies: np.ndarray | None
    groups: np.ndarray | None
    apart: np.ndarray | None  # Both together. No such group is both learned from and held out.
    group_name: str | None
    subject_place: int | None  # Of the subject's code among the inputs.
    known_subjects_lead: bool
    clock: Clock | None  # Validation follows it.
    possible_clocks: list[Clock]
    splits: list[Split]  # For new subjects, if there are subjects.
    own_splits: list[Split] | None  # The same, unless the user's folds mix a subject's rows.

    def who(self, is_known: bool) -> str:
        if self.groups is None:
            return "new rows"
        subject = repr(self.group_name) if self.group_name else "group"
        return f"rows of a known {subject}" if is_known else f"rows of a new {subject}"

    def scope(self, is_known: bool, clock: Clock | None) -> str:
        """The kind of new row that a validation stands for."""
        who = self.who(is_known)
        if clock:
            later = "later than the training rows" + (f", by {clock.name!r}" if clock.name else "")
            return f"{who} {later}" if self.groups is None else f"{who}, {later}"
        if self.groups is not None:
            return who
        alike = f"{who} like the training rows"
        return alike if self.copies is None else f"{alike}, but no copies of them"


def find_design(
    data: TrainingData,
    settings: Settings,
    grouping: Grouping,
    x: Matrix,
    checksums: np.ndarray,
    rows: np.ndarray,
    all_strata: np.ndarray,
    rng: np.random.Generator,
) -> Design:
    """Row i of `x` is the user's row `rows[i]`. `all_strata` are by the user's rows."""
    schema = grouping.schema
    strata = all_strata[rows]
    subject_place = _subject_place(schema) if settings.network is None else None
    groups = None
    if grouping.groups is not None and (subject_place is not None or not data.wants_known_subjects):
        groups = grouping.groups[rows]
    copies = find_copies(x, checksums, strata, schema.has_sentences)
    apart = joined(groups, copies)

    own = None
    clock, possible_clocks = None, list[Clock]()
    if not settings.has_own_folds:
        clock, possible_clocks = _find_clocks(data, schema, x, rows, strata)
    elif data.times is None:
        own = own_splits(settings.folds if data.folds is None else data.folds, all_strata, data.groups, rows)
    else:
        raise InputError("Both `folds` and `time` say which rows to hold out. Give one of them.")
    own_are_for_known = bool(own and subject_place is not None and not _keeps_apart(own, groups))
    splits = (
        own
        if own and not own_are_for_known
        else draw_splits(strata, apart, clock, settings.for_training(), rng)
    )
    if groups is not None and grouping.is_missing is not None and splits is not own:
        splits = _without(grouping.is_missing[rows], splits)
    known_lead = data.wants_known_subjects or own_are_for_known
    return Design(
        copies, groups, apart, grouping.name, subject_place, known_lead, clock, possible_clocks, splits, own
    )


def draw_splits(
    strata: np.ndarray,
    apart: np.ndarray | None,
    clock: Clock | None,
    options: TrainingOptions,
    rng: np.random.Generator,
) -> list[Split]:
    if clock:
        return forward_splits(clock.times, apart, options.folds, options.repeats, rng)
    folds = options.folds or EFFORTS[options.effort].folds(len(strata))
    return random_splits(strata, apart, folds, options.repeats, rng)


def _without(rows: np.ndarray, splits: list[Split]) -> list[Split]:
    """A row without an id may be about any subject, so only the final members learn from it."""
    cut = (
        replace(split, training=split.training & ~rows, held_out=split.held_out & ~rows) for split in splits
    )
    return [split for split in cut if split.training.any() and split.held_out.any()] or splits


def _subject_place(schema: Schema) -> int | None:
    names = (name for name, column in schema.columns.items() if isinstance(column, Subject))
    return next((schema.places()[name][-1] for name in names), None)


def _keeps_apart(splits: list[Split], groups: np.ndarray | None) -> bool:
    return groups is not None and not any(
        np.isin(groups[x.held_out], groups[x.training]).any() for x in splits
    )


def _find_clocks(
    data: TrainingData, schema: Schema, x: Matrix, rows: np.ndarray, strata: np.ndarray
) -> tuple[Clock | None, list[Clock]]:
    """The clock to follow; or, if the order is unclear, those to try."""
    if data.times is not None:
        clock = Clock(data.names.time, data.times[rows])
        if not np.isfinite(clock.times).all():
            row = rows[~np.isfinite(clock.times)].min() + 1
            raise InputError(f"`time` is missing in row {row:,}. Give it a time, or leave it out.")
        if not np.ptp(clock.times):
            raise InputError("`time` is the same in every row, so it gives no order. Leave it out.")
        if not _both_ends_vary(clock, strata):
            raise InputError(
                "By `time`, the earlier or the later half of the rows has one target only, so nothing can be "
                "learned or tested there. Check `time`, or leave it out."
            )
        return clock, []
    if not data.may_follow_time:
        return None, []
    clocks = [clock for clock in date_clocks(schema, x) if _both_ends_vary(clock, strata)]
    in_order = [clock for clock in clocks if clock.is_in_step_with(rows) and not clock.spans_a_lifetime]
    dates = [clock for clock in clocks if isinstance(schema.columns[str(clock.name)], Date)]
    return (in_order[0], []) if in_order else (None, dates)


def _both_ends_vary(clock: Clock, strata: np.ndarray) -> bool:
    times = clock.times
    middle = np.median(times)
    is_late = times > middle if middle < times.max() else times == middle
    return bool(is_late.any() and not is_late.all() and np.ptp(strata[is_late]) and np.ptp(strata[~is_late]))
