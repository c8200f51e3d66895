"""Which of the user's own columns a classifier leans on, and how."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from .arguments import whole_number
from .classifier.labels import label_codes
from .classifier.sources import check_same_order, flat_table, is_path
from .errors import InputError, InputTypeError
from .schema import Table
from .schema.categories import Category
from .schema.findings import Findings
from .schema.measures import Date, Number
from .schema.sampling import shuffled_rows
from .seeds import resolve_seed
from .tables.cells import key_of
from .tables.columns import as_coded, as_column, cells_of
from .tables.names import find_columns
from .training.forward import thread_count

Judges = list[tuple[Any, Any]]  # Ensembles, each with the rows that it predicts.

_CELLS_AT_ONCE = 2**22
_MOST_POINTS = 1000
_PLANS: dict[str, Any] = {plan.role: plan for plan in (Category, Date, Number)}


def permutation_importance(
    model: Any, X: Any, y: Any = None, repeats: int = 5, random_state: Any = None, *, max_rows: int = 5000
) -> pd.DataFrame:
    """How much the log loss rises when each column's values are shuffled among the rows.

    Give rows that the model was not trained on: on training rows, a column that it merely memorised
    looks important too. Columns that carry the same information share the credit.

    Args:
        model: A fitted `Classifier`.
        X: A table, or the path of one.
        y: The labels, or their column's name. By default, the column that the model was trained to predict.
        repeats: How often each column is shuffled.
        random_state: The seed of the shuffles. By default, the model's own.
        max_rows: Of more rows than this, a sample is used.

    Returns:
        A row for each column in use, most important first: `column`, `importance`, and its standard
        deviation over the repeats, `std`.
    """
    repeats, max_rows = whole_number(repeats, "repeats", most=1000), whole_number(max_rows, "max_rows", 2)
    table = table_for(model, X)
    check_same_order(X, y, "y")
    truth = label_codes(model.fitted_, table, y)
    rows = np.flatnonzero(truth >= 0)
    if len(rows) < 2:
        raise InputError("`X` needs at least two rows with a label, or there is nothing to shuffle.")
    rows = rows[some_rows(len(rows), max_rows)]
    seed = model.seed_ if random_state is None else resolve_seed(random_state)
    return importance_in_matrix(model, model.schema_.transform(table.take(rows)), truth[rows], repeats, seed)


def importance_in_matrix(
    model: Any, matrix: np.ndarray, truth: np.ndarray, repeats: int, seed: int, judges: Judges | None = None
) -> pd.DataFrame:
    """`permutation_importance` for rows that have been through the schema."""
    rng, rows, inputs = np.random.default_rng(seed), np.arange(len(truth)), _inputs_by_column(model)
    # All columns get the same shuffles, which makes their differences less noisy.
    orders = [rows, *(rng.permutation(rows) for _ in range(repeats))]

    def losses(places: list[int], orders: list[np.ndarray]) -> np.ndarray:
        columns = matrix[:, places]
        outcomes = _probabilities_with(model, matrix, places, [columns[order] for order in orders], judges)
        return np.array([-np.log(each[rows, truth].clip(np.finfo(float).eps)).mean() for each in outcomes])

    unshuffled = losses([], orders[:1])
    rises = np.reshape([losses(places, orders[1:]) - unshuffled for places in inputs.values()], (-1, repeats))
    frame = pd.DataFrame({"column": list(inputs), "importance": rises.mean(axis=1), "std": rises.std(axis=1)})
    return frame.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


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
    table, schema = table_for(model, X), model.schema_
    if not table.n_rows:
        raise InputError("`X` has no rows.")
    name = _used_column(schema, column)
    matrix = schema.transform(table.take(some_rows(table.n_rows, max_rows)))
    position = position_of(schema, table, name)
    stored = schema.to_dict()["columns"][schema.names.index(name)]
    plan = _PLANS[stored["role"]].from_dict(stored)
    grid = _grid(plan, table.column(position), points) if values is None else _given(plan, values)

    # The other columns are left empty: only this one's inputs are taken from the result.
    cells = [grid if p == position else np.full(len(grid), None) for p in range(len(table.names))]
    encoded = schema.transform(Table(table.names, table.has_names, len(grid), cells), warn=False)
    places = _inputs_by_column(model)[name]
    means = np.array([p.mean(axis=0) for p in _probabilities_with(model, matrix, places, encoded[:, places])])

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


def check_fitted(model: Any) -> None:
    if not hasattr(model, "fitted_"):
        raise InputTypeError("`model` must be a `Classifier` that has been fitted.")


def table_for(model: Any, data: Any) -> Table:
    check_fitted(model)
    return flat_table(model.read(data) if is_path(data) else data)


def position_of(schema: Any, table: Table, name: str) -> int:
    by_name = schema.has_names and table.has_names
    return find_columns([name], table.names if by_name else schema.names, schema.names)[0]


def some_rows(n_rows: int, most: int) -> np.ndarray:
    return np.arange(n_rows) if n_rows <= most else np.sort(shuffled_rows(n_rows, most))


def _inputs_by_column(model: Any) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, each in enumerate(model.schema_.inputs):
        places[each.column].append(place)
    return {name: places[name] for name in model.schema_.required}


def _probabilities_with(
    model: Any, matrix: np.ndarray, places: list[int], replacements: Any, judges: Judges | None = None
) -> Any:
    """Yield the probabilities of the matrix with each replacement in these places."""
    # Several copies go in one call, so that a small table keeps every thread busy too.
    step = max(1, _CELLS_AT_ONCE // (matrix.size + len(matrix) * len(model.classes_)))
    for start in range(0, len(replacements), step):
        batch = replacements[start : start + step]
        copies = np.tile(matrix, (len(batch), 1, 1))
        for copy, replacement in zip(copies, batch, strict=True):
            copy[:, places] = replacement
        yield from judged(model, judges or [(model.brood_, slice(None))], copies)


def judged(model: Any, judges: Judges, copies: np.ndarray) -> np.ndarray:
    """Probabilities by copy, row and class, for several copies of the schema's matrix."""
    outcomes = np.empty((*copies.shape[:2], len(model.classes_)))
    for brood, rows in judges:
        part = copies[:, rows]
        inputs = model.fitted_.network_inputs(part.reshape(len(part) * part.shape[1], part.shape[2]))
        found = brood.probabilities(inputs, model.engine, thread_count(model.n_jobs))
        outcomes[:, rows] = found.reshape(len(part), part.shape[1], -1)
    return outcomes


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
