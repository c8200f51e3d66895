"""What the columns with recurring values are: the subject whom rows are about, or codes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..columns.clock import Clock, years_spanned
from ..columns.code import Subject
from ..columns.ignored import Ignored
from ..columns.kind import ColumnKind
from ..columns.repeating import Repeating, Sample, repeating_columns
from ..columns.schema import Schema
from ..columns.subjects import as_subject, find_codes, find_subject
from ..errors import InputError
from ..validation.copies import find_copies
from ..validation.groups import codes_by_row, renumbered, with_missing_apart
from .checksums import row_checksums
from .training_data import TrainingData

_FEW_MISSING = 0.01


@dataclass(frozen=True)
class Grouping:
    schema: Schema
    groups: np.ndarray | None  # By the user's rows.
    name: str | None
    is_missing: np.ndarray | None = None  # The rows without an id, if those are many.


def group_rows(
    data: TrainingData,
    schema: Schema,
    sample: Sample,
    sample_rows: np.ndarray,
    roles: Mapping[str, str],
    can_branch: bool,
) -> Grouping:
    """The user's groups, or else the subjects that a column shows. That column gets the role of a subject.

    Without `can_branch`, the model has no separate members for known subjects, and sets the column aside.
    """
    chosen = [name for name, role in roles.items() if role == Subject.role]
    if len(chosen) > 1:
        raise InputError(f'`roles` makes both {chosen[0]!r} and {chosen[1]!r} the "subject". Choose one.')
    kept = sample.affordable_rows()
    searched = sample.take(kept)
    columns = [each for each in repeating_columns(schema, searched) if not _is_time_in_order(each)]
    originals = cache(lambda: _originals(searched, schema))
    if chosen:
        found = None
    elif data.groups is None:
        found = find_subject(columns, originals)
    else:
        groups = renumbered(data.groups[sample_rows[kept]])
        found = next((each for each in columns if np.array_equal(renumbered(each.values), groups)), None)

    changed: list[ColumnKind] = []
    if found and _may_name_subjects(found, roles):
        if can_branch:
            changed.append(as_subject(found, sample.table))
        elif not data.wants_known_subjects:
            changed.append(Ignored(found.column.name, "identifier"))
    if can_branch:
        free = [each for each in columns if each is not found and each.column.name not in roles]
        changed += find_codes(free, sample.table, originals)
    schema = schema.with_columns(changed) if changed else schema

    name = found.column.name if found else next(iter(chosen), None)
    if data.groups is not None or name is None:
        return Grouping(schema, data.groups, data.names.groups or name)
    codes = codes_by_row(data.whole_column(name), data.dataset.n_rows, "groups")
    is_missing = codes < 0 if (codes < 0).mean() > _FEW_MISSING else None
    return Grouping(schema, with_missing_apart(codes), name, is_missing)


def _is_time_in_order(found: Repeating) -> bool:
    is_time = years_spanned(found.column) is not None
    return is_time and Clock(None, found.values).is_in_step_with(np.arange(len(found.values)))


def _may_name_subjects(found: Repeating, roles: Mapping[str, str]) -> bool:
    return found.names_one_subject and roles.get(found.column.name, "category") == "category"


def _originals(sample: Sample, schema: Schema) -> np.ndarray:
    """The numbers of the rows that are no copies."""
    copies = find_copies(sample.matrix, row_checksums(sample.matrix), sample.strata, schema.has_sentences)
    return (
        np.arange(len(sample.matrix)) if copies is None else np.sort(np.unique(copies, return_index=True)[1])
    )
