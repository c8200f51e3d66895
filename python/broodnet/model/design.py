"""How the training rows hang together: copies, subjects and time."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ..columns.clock import Clock, date_clocks
from ..columns.code import Subject
from ..columns.ignored import Ignored
from ..columns.schema import Schema
from ..columns.subjects import Repeating, Sample, as_subject, find_subject, repeating_columns
from ..data.matrix import Matrix
from ..errors import InputError
from ..validation.copies import find_copies
from ..validation.groups import codes_by_row, renumbered, with_missing_apart
from ..validation.split import Split
from .checksums import row_checksums
from .training_data import TrainingData


@dataclass(frozen=True)
class Design:
    """The arrays are by the matrix's rows."""

    copies: np.ndarray | None = None
    groups: np.ndarray | None = None
    group_name: str | None = None
    subject_place: int | None = None  # Of the subject's code among the inputs.
    known_subjects_lead: bool = False
    clock: Clock | None = None  # Validation follows it.
    possible_clocks: list[Clock] = field(default_factory=list)
    own_splits: list[Split] | None = None


@dataclass(frozen=True)
class Grouping:
    schema: Schema
    groups: np.ndarray | None = None  # By the user's rows.
    name: str | None = None


def group_rows(
    data: TrainingData, schema: Schema, sample: Sample, sample_rows: np.ndarray, can_branch: bool
) -> Grouping:
    """The user's groups, or else the subjects that a column shows. That column gets the role of a subject.

    Without `can_branch`, the model has no separate members for known subjects, and sets the column aside.
    """
    chosen = [name for name, column in schema.columns.items() if isinstance(column, Subject)]
    if len(chosen) > 1:
        raise InputError(f'`roles` makes both {chosen[0]!r} and {chosen[1]!r} the "subject". Choose one.')
    if chosen:
        name = chosen[0]
    elif found := _subject_column(data, schema, sample, sample_rows):
        name = found.column.name
        if not (found.is_measured or (data.wants_known_subjects and not can_branch)):
            column = as_subject(found, sample.table) if can_branch else Ignored(name, "identifier")
            schema = schema.with_columns([column])
    else:
        return Grouping(schema, data.groups, data.names.groups)
    if data.groups is not None:
        return Grouping(schema, data.groups, data.names.groups or name)
    codes = codes_by_row(data.whole_column(name), data.dataset.n_rows, "groups")
    return Grouping(schema, with_missing_apart(codes), name)


def _subject_column(data: TrainingData, schema: Schema, sample: Sample, rows: np.ndarray) -> Repeating | None:
    kept = sample.affordable_rows()
    sample = sample.take(kept)
    columns = list(repeating_columns(schema, sample))
    if data.groups is not None:
        groups = renumbered(data.groups[rows[kept]])
        return next((each for each in columns if np.array_equal(renumbered(each.values), groups)), None)

    @cache
    def originals() -> np.ndarray:
        copies = find_copies(sample.matrix, row_checksums(sample.matrix), sample.strata)
        return np.arange(len(kept)) if copies is None else np.sort(np.unique(copies, return_index=True)[1])

    return find_subject(columns, originals)


def find_clocks(
    data: TrainingData, schema: Schema, x: Matrix, rows: np.ndarray, strata: np.ndarray
) -> tuple[Clock | None, list[Clock]]:
    """The clock to follow; or, if the order is unclear, those to try."""
    if data.times is not None:
        clock = Clock(data.names.time, data.times[rows])
        if not np.isfinite(clock.times).all():
            row = rows[~np.isfinite(clock.times)].min() + 1
            raise InputError(f"`time` is missing in row {row:,}. Give it a time, or leave it out.")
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
    return (in_order[0], []) if in_order else (None, clocks)


def _both_ends_vary(clock: Clock, strata: np.ndarray) -> bool:
    times = clock.times
    middle = np.median(times)
    is_late = times > middle if middle < times.max() else times == middle
    return bool(is_late.any() and not is_late.all() and np.ptp(strata[is_late]) and np.ptp(strata[~is_late]))
