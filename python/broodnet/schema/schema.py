"""From a table to the matrix that a network reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arguments import one_of, suggestion
from ..data.names import find_columns, loose_name, name_order
from ..data.table import Table, as_table
from ..errors import InputError, InputTypeError
from ..messages import listed, note
from .categories import Category
from .findings import Findings
from .measures import Date, Measure, Number
from .roles import ROLES, Plan, Unused, learn_column
from .scaling import FEWEST_FOR_SHIFT, squash
from .stored import texts, typed
from .suspects import LeakCheck

_PLANS: dict[str, Any] = {"number": Number, "date": Date, "category": Category, "ignore": Unused}
_BLOCK_CELLS = 2**16  # A block of float64 and its temporaries stay in the processor's cache.


@dataclass(frozen=True)
class Input:
    """One column of the matrix. `kind` is "number", "flag" or "code"; only a code has `levels`."""

    column: str
    kind: str
    levels: int = 0


class Schema:
    """The matrix holds the scaled numbers, then the cycles of dates and the flags, then the codes."""

    def __init__(self, plans: Sequence[Plan], has_names: bool) -> None:
        self._plans, self.has_names = list(plans), has_names
        self.names = tuple(plan.name for plan in plans)
        self._used = [plan for plan in plans if not isinstance(plan, Unused)]
        self.required = tuple(plan.name for plan in self._used)
        ordered = sorted(plans, key=lambda plan: name_order(plan.name))
        self._measures = [plan for plan in ordered if isinstance(plan, Measure)]
        self._categories = [plan for plan in ordered if isinstance(plan, Category)]
        self.categories = tuple(plan.name for plan in self._categories)
        scales = {plan.name: plan.scale for plan in self._measures if plan.scale}
        self._scaled = list(scales)
        self._centres = np.array([scale.centre for scale in scales.values()])[:, None]
        self._spreads = np.array([scale.spread for scale in scales.values()])[:, None]
        self._with_extras = [plan for plan in self._measures if plan.cycles or plan.missing]
        self.inputs = (
            *(Input(name, "number") for name in scales),
            *(Input(p.name, kind) for p in self._with_extras for kind in p.kinds()[bool(p.scale) :]),
            *(Input(plan.name, "code", len(plan.levels.keys)) for plan in self._categories),
        )

    @classmethod
    def learn(cls, table: Any, label_codes: Any, roles: Mapping[Any, str] | None = None) -> "Schema":
        table, label_codes = as_table(table), np.asarray(label_codes)
        if table.n_rows == 0:
            raise InputError("`X` has no rows to learn from.")
        if len(label_codes) != table.n_rows:
            raise InputError(f"`X` has {table.n_rows:,} rows, but `y` has {len(label_codes):,} labels.")
        chosen, findings, leaks = _chosen_roles(roles, table), Findings(), LeakCheck(label_codes)
        plans: list[Plan] = []
        for position, name in enumerate(table.names):
            if chosen.get(name) == "ignore":
                plans.append(Unused(name, "asked"))
                continue
            plan, values = learn_column(name, table.column(position), chosen.get(name), table.names, findings)
            if values is not None and leaks.gives_label_away(values, ordered=isinstance(plan, Measure)):
                findings.add("leak", name)
            plans.append(plan)
        if found := [plan.name for plan in plans if isinstance(plan, Unused) and plan.reason == "identifier"]:
            note(f"Set aside as identifiers: {listed(found, 10)}. To use one, give it a role in `roles`.")
        findings.warn()
        return cls(plans, table.has_names)

    def transform(self, table: Any, warn: bool = True, findings: Findings | None = None) -> np.ndarray:
        """A finite float32 matrix with one column for each of `inputs`.

        A caller that goes through a table in parts gathers their `findings`, and warns once itself.
        """
        table, gathered, findings = as_table(table), findings is not None, findings or Findings()
        positions = dict(zip(self.required, self._positions(table), strict=True))
        matrix = np.empty((table.n_rows, len(self.inputs)), dtype=np.float32)
        start = 0
        for part in table.parts():
            values = {
                plan.name: plan.read(part.column(positions[plan.name]), findings) for plan in self._used
            }
            if warn and start == 0 and part.n_rows >= FEWEST_FOR_SHIFT:
                for plan in self._measures:
                    plan.check(values[plan.name], findings)
            self._fill(matrix[start : start + part.n_rows], values, findings)
            start += part.n_rows
        if warn and not gathered:
            findings.warn()
        return matrix

    @property
    def blank(self) -> list[str]:
        """The columns that were set aside only because they did not vary."""
        unused = (plan for plan in self._plans if isinstance(plan, Unused))
        return [plan.name for plan in unused if plan.reason in ("constant", "empty")]

    def on_one_scale(self) -> "Schema":
        """For images: the range of all numbers together goes to about 0 to 1, so pixels stay comparable."""
        scales = [plan.scale for plan in self._measures if plan.scale]
        least = min((scale.least for scale in scales), default=0.0)
        spread = max((scale.most - least for scale in scales), default=0.0) or 1.0
        plans = [
            replace(plan, scale=plan.scale._replace(centre=least, spread=spread))
            if isinstance(plan, Measure) and plan.scale
            else plan
            for plan in self._plans
        ]
        return Schema(plans, self.has_names)

    def plan(self, name: str) -> Any:
        return self._plans[self.names.index(name)]

    def position(self, table: Table, name: str) -> int:
        """Where one of the required columns is."""
        return self._positions(table)[self.required.index(name)]

    def _positions(self, table: Table) -> list[int]:
        """Where the required columns are."""
        if self.has_names and table.has_names:
            return find_columns(self.required, table.names, self.names)
        if len(table.names) != len(self.names):
            raise InputError(
                f"X has {len(table.names)} features, but Classifier is expecting {len(self.names)} features "
                "as input. Columns without names are matched by position, so give those of training."
            )
        numbered_alike = not self.has_names and set(table.names) == set(self.names)
        return find_columns(self.required, table.names if numbered_alike else self.names)

    def _fill(self, matrix: np.ndarray, values: dict[str, np.ndarray], findings: Findings) -> None:
        step = max(2048, _BLOCK_CELLS // max(1, len(self.inputs)))
        for start in range(0, len(matrix) if self.inputs else 0, step):
            rows = slice(start, start + step)
            columns = [values[name][rows] for name in self._scaled]
            for plan in self._with_extras:
                columns += plan.extras(values[plan.name][rows])
            columns += [values[plan.name][rows] for plan in self._categories]
            block = np.array(columns, dtype=np.float64)
            if (infinite := np.isinf(block)).any():
                for place in np.flatnonzero(infinite.any(axis=1)):
                    findings.add("infinite", self.inputs[place].column)
            squash(block[: len(self._scaled)], self._centres, self._spreads)
            matrix[rows] = block.T

    def describe(self) -> list[tuple[str, str, str]]:
        """Each training column with its role and a sentence on what is done to it."""
        return [(plan.name, plan.role, plan.describe()) for plan in self._plans]

    def to_dict(self) -> dict[str, Any]:
        columns = [{"role": plan.role, **plan.to_dict()} for plan in self._plans]
        return {"has_names": self.has_names, "columns": columns}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Schema":
        plans = [_PLANS[column["role"]].from_dict(column) for column in typed(stored["columns"], list)]
        if not texts([plan.name for plan in plans]):
            raise ValueError("the schema has no columns")
        return cls(plans, typed(stored["has_names"], bool))


def _chosen_roles(roles: Any, table: Table) -> dict[str, str]:
    if roles is None:
        return {}
    if not isinstance(roles, Mapping):
        raise InputTypeError(f"`roles` must map column names to roles, not be a {type(roles).__name__}.")
    chosen, known = {}, set(table.names)
    for column, role in roles.items():
        name = f"x{column}" if isinstance(column, int | np.integer) and not table.has_names else str(column)
        found = [name] if name in known else [x for x in table.names if loose_name(x) == loose_name(name)]
        if len(found) != 1:
            raise InputError(f"`roles` names {name!r}, which is not a column.{suggestion(name, table.names)}")
        chosen[found[0]] = one_of(role, "roles", ROLES)
    return chosen
