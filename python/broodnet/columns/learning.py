"""Deciding what each training column is."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from ..arguments import one_of, suggestion
from ..data.cells import Coded
from ..data.inference import Evidence, table_lead
from ..data.names import loose_name
from ..data.table import Table
from ..data.values.dates import is_date
from ..data.values.keys import LOGICALS, is_blank
from ..data.values.numbers import parse_number
from ..errors import InputError, InputTypeError
from .findings import Findings
from .headers import says_subject
from .identifiers import is_text_identifier
from .ignored import Ignored, set_aside
from .kind import Candidate, ColumnKind, Learned
from .leakage import LeakCheck
from .oddities import Gaps
from .schema import KINDS, Schema

Roles = Mapping[str | int, str]

_MANY_MEASURED = 20


def learn_schema(table: Table, strata: np.ndarray, roles: Roles | None = None) -> Schema:
    """`strata` are the rows' classes, or ranges of their target."""
    chosen = chosen_roles(roles, table)
    findings = Findings(names_rows=False)
    leaks = LeakCheck(strata)
    lead = cache(lambda: _table_lead(table))
    marks = table.origin.marks if table.origin else {}
    columns: list[ColumnKind] = []
    empty_rows = {}
    for position, name in enumerate(table.names):
        if chosen.get(name) == Ignored.role:
            columns.append(Ignored(name, "asked"))  # Its cells may hold anything.
            continue
        candidate = Candidate(
            name, table.column(position), chosen.get(name), table.names, lead, Findings(), marks.get(name, "")
        )
        column, values = _learn_column(candidate)
        columns.append(column)
        if values is not None:
            findings.include(candidate.findings)
            empty_rows[name] = column.empty_rows(candidate, values)
            if leaks.gives_label_away(values, column.is_ordered) and not says_subject(name):
                findings.add("leak", name)
    findings.warn()
    return Schema(columns, table.has_names, Gaps.learn(empty_rows, table.n_rows))


def text_columns(roles: Roles | None) -> list[str]:
    """Those whose role needs a file's cells as they were written."""
    given = roles.items() if isinstance(roles, Mapping) else ()
    as_text = [role for role, kind in KINDS.items() if kind.keeps_text]
    return [name for name, role in given if role in as_text and isinstance(name, str)]


def _learn_column(candidate: Candidate) -> Learned:
    kinds = [KINDS[candidate.role]] if candidate.role else _possible_kinds(candidate)
    learned = next(filter(None, (kind.learn(candidate) for kind in kinds)))
    if learned.values is not None and not learned.column.inputs():
        return set_aside(candidate, "constant")
    return learned


def _possible_kinds(candidate: Candidate) -> list[type[ColumnKind]]:
    """A factor is no measure, unless it holds measurements or dates and would be useless as a category."""
    column = candidate.column
    if not (isinstance(column, Coded) and column.is_declared) or _are_true_and_false(candidate.probe):
        return list(KINDS.values())
    if _look_measured(candidate):
        if is_text_identifier(candidate.name, column):
            return list(KINDS.values())
        candidate.findings.add("declared", candidate.name)
    return [kind for kind in KINDS.values() if not kind.is_ordered]


def _are_true_and_false(probe: list[object]) -> bool:
    """As a logical they say the same, and give the model that they would give as text."""
    spellings = set(map(str, probe))
    return len(spellings) == 2 and {LOGICALS.get(text.lower()) for text in spellings} == {0, 1}


def _look_measured(candidate: Candidate) -> bool:
    """As a reader's strings-as-factors leaves them. Whole numbers are codes, unless a ? made them text."""
    probe = candidate.probe
    if sum(parse_number(cell) % 1 > 0 or is_date(cell) for cell in probe) > _MANY_MEASURED:
        return True
    n_numbers = sum(parse_number(cell) % 1 == 0 for cell in probe)
    words = (cell for cell in candidate.coded.values if isinstance(cell, str))
    return n_numbers > _MANY_MEASURED and any(map(is_blank, words))


def _table_lead(table: Table) -> int:
    columns = map(table.column, range(len(table.names)))
    return table_lead(Evidence.of(column) for column in columns if isinstance(column, Coded))


def chosen_roles(roles: Roles | None, table: Table) -> dict[str, str]:
    if roles is None:
        return {}
    if not isinstance(roles, Mapping):
        raise InputTypeError(f"`roles` must map column names to roles, not be a {type(roles).__name__}.")
    chosen = {}
    known = set(table.names)
    for column, role in roles.items():
        is_position = isinstance(column, int | np.integer) and not table.has_names
        name = f"x{column}" if is_position else str(column)
        found = [name] if name in known else [x for x in table.names if loose_name(x) == loose_name(name)]
        if len(found) != 1:
            raise InputError(f"`roles` names {name!r}, which is not a column.{suggestion(name, table.names)}")
        chosen[found[0]] = one_of(role, "roles", KINDS)
    return chosen
