"""How the predictions move with one column."""

from typing import Any

import numpy as np
import pandas as pd

from ..arguments import whole_number
from ..classifier.new_rows import NewRows
from ..data.cells import as_coded, as_column, cells_of
from ..data.names import find_columns
from ..data.values.keys import key_of
from ..errors import InputError, InputTypeError
from ..schema import Table
from ..schema.findings import Findings
from ..schema.sampling import some_rows
from .variations import check_fitted, inputs_by_column, probabilities_with

_MOST_POINTS = 1000
_ROWS_FOR_GRID = 50_000


def partial_dependence(
    model: Any, X: Any, column: str | int, values: Any = None, *, points: int = 20, max_rows: int = 2000
) -> pd.DataFrame:
    """The mean predicted probability if every row had the same value in one column, for several values.

    Args:
        model: A fitted `Classifier`.
        X: A table, or the path of one.
        column: The column's name; in a table without names, its position.
        values: The values to try. By default, a category's commonest values, or the quantiles of a
            number or a date from 2% to 98%.
        points: The most values to try by default.
        max_rows: Of more rows than this, a sample is used.

    Returns:
        A row for each value and class: `column`, `value`, `label` and `probability`. Of two classes, only
        the positive one is listed.
    """
    points, max_rows = whole_number(points, "points", 2, _MOST_POINTS), whole_number(max_rows, "max_rows")
    check_fitted(model)
    rows, schema = NewRows(model.fitted_, X), model.schema_
    if not rows.n_rows:
        raise InputError("`X` has no rows.")
    name = _used_column(schema, column)
    table = rows.take(some_rows(rows.n_rows, max(max_rows, _ROWS_FOR_GRID)))
    matrix = schema.transform(table.take(some_rows(table.n_rows, max_rows)))
    position, plan = schema.position(table, name), schema.plan(name)
    grid = _grid(plan, table.column(position), points) if values is None else _given(plan, values)

    # The other columns are left empty: only this one's inputs are taken from the result.
    cells = [grid if p == position else np.full(len(grid), None) for p in range(len(table.names))]
    encoded = schema.transform(Table(table.names, table.has_names, len(grid), cells), warn=False)
    places = inputs_by_column(model)[name]
    means = np.array([p.mean(axis=0) for p in probabilities_with(model, matrix, places, encoded[:, places])])

    shown = [model.fitted_.positive] if len(model.classes_) == 2 else model.fitted_.order
    labels = model.target_.classes[shown]
    return pd.DataFrame(
        {
            "column": name,
            "value": pd.Series(grid).repeat(len(labels)).array,
            "label": np.tile(labels, len(grid)),
            "probability": means[:, shown].ravel(),
        }
    )


def _used_column(schema: Any, column: Any) -> str:
    if isinstance(column, int | np.integer) and not schema.has_names:
        column = f"x{column}"
    if not isinstance(column, str):
        raise InputTypeError(f"`column` must be the name of one column, not {column!r}.")
    (position,) = find_columns([column], schema.names)
    name, role, reason = schema.describe()[position]
    if role == "ignore":
        raise InputError(f"Nothing depends on column {name!r}. {reason}")
    return name


def _given(plan: Any, values: Any) -> Any:
    cells = cells_of([values] if np.isscalar(values) else values)
    if getattr(cells, "ndim", 1) != 1 or not 0 < len(cells) <= _MOST_POINTS:
        raise InputError(f"`values` must be a list of 1 to {_MOST_POINTS:,} values.")
    plan.read(as_column(cells), findings := Findings())
    findings.warn()
    return cells


def _grid(plan: Any, column: Any, points: int) -> np.ndarray:
    if plan.role == "category":
        coded = as_coded(column)
        commonest_first = [coded.values[index] for index in np.argsort(-coded.counts(), kind="stable")]
        spellings: dict[str, Any] = {}
        for value in commonest_first:
            if len(spellings) < points and (key := key_of(value)):
                spellings.setdefault(key, value)
        # As text, so that codes such as 1, 2 and 3 are not drawn as a line.
        grid = np.array([key if isinstance(x, float) else str(x) for key, x in spellings.items()], object)
    else:
        numbers = plan.read(column, Findings())
        numbers = numbers[np.isfinite(numbers)].astype(float)
        grid = np.unique(numbers)
        if len(grid) > points:
            shares = np.linspace(0.02, 0.98, points)
            quantiles = np.unique(np.quantile(numbers, shares, method="nearest"))
            grid = quantiles if len(quantiles) > 1 else np.quantile(grid, shares, method="nearest")
        if plan.role == "date":
            grid = np.round(grid * 1000).astype("datetime64[ms]")
    if not len(grid):
        raise InputError(f"Column {plan.name!r} has no values in `X`. List some in `values`.")
    return grid
