"""How the predictions move with one column."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..aliases import Vector
from ..arguments import whole_number
from ..columns.findings import Findings
from ..columns.kind import ColumnKind
from ..columns.schema import Schema
from ..data.cells import Cells, as_column, cells_of
from ..data.dataset import Source
from ..data.names import find_columns
from ..data.sampling import some_rows
from ..data.table import Table
from ..errors import InputError, InputTypeError
from ..model.fitted import Model, model_of
from ..model.prediction import dataset_for
from ..model.variations import predictions_with
from ..tasks import Classification

if TYPE_CHECKING:
    from ..estimators import Estimator

_MOST_POINTS = 1000
_ROWS_FOR_GRID = 50_000


def partial_dependence(
    model: "Estimator | Model",
    X: Source,
    column: str | int,
    values: "Vector | None" = None,
    *,
    points: int = 20,
    max_rows: int = 2000,
) -> pd.DataFrame:
    """Give the mean prediction if every row had the same value in one column, for several values.

    Parameters
    ----------
    model : Classifier or Regressor
        A fitted model.
    X : table, path or list of paths
        The rows to average over.
    column : str or int
        The column's name; in a table without names, its position.
    values : array-like, default=None
        The values to try. By default, a category's commonest values, or the quantiles of a number or a
        date from 2% to 98%.
    points : int, default=20
        The most values to try by default.
    max_rows : int, default=2000
        Of more rows than this, a sample is used.

    Returns
    -------
    pandas.DataFrame
        A row for each value and class: `column`, `value`, `label` and `probability`. Of two classes, only
        the positive one is listed. For amounts, a row for each value: `column`, `value` and `prediction`.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=1).fit(train.iloc[:, :3], train["breeds"] == "b")
    >>> short, long = bn.partial_dependence(model, test, "wing_length", [215, 250])["probability"]
    >>> short > 0.5 > long
    True
    """
    points = whole_number(points, "points", 2, _MOST_POINTS)
    max_rows = whole_number(max_rows, "max_rows")
    model = model_of(model)
    schema = model.schema
    dataset = dataset_for(model, X)
    if not dataset.n_rows:
        raise InputError("`X` has no rows.")
    varied = _used_column(schema, column)
    table = dataset.take(some_rows(dataset.n_rows, max(max_rows, _ROWS_FOR_GRID)))
    matrix = schema.transform(table.take(some_rows(table.n_rows, max_rows)))
    position = schema.positions(table)[varied.name]
    grid = varied.grid(table.column(position), points) if values is None else _given(varied, values)
    if not len(grid):
        raise InputError(
            f"Column {varied.name!r} has no values in `X` that recur and may be shown. List some in `values`."
        )

    # The other columns are left empty: only this one's inputs are taken from the result.
    cells = [grid if place == position else np.full(len(grid), None) for place in range(len(table.names))]
    encoded = schema.transform(
        Table(table.names, table.has_names, len(grid), cells), Findings(are_wanted=False)
    )
    places = schema.places()[varied.name]
    means = np.array(
        [each.mean(axis=0) for each in predictions_with(model, matrix, places, encoded[:, places])]
    )
    return _as_frame(model, varied.name, grid, means)


def _as_frame(model: Model, name: str, grid: Cells, means: np.ndarray) -> pd.DataFrame:
    task = model.task
    if not isinstance(task, Classification):
        return pd.DataFrame({"column": name, "value": pd.Series(grid).array, "prediction": means[:, 0]})
    shown = np.array([task.positive]) if task.width == 2 else np.arange(task.width)
    return pd.DataFrame(
        {
            "column": name,
            "value": pd.Series(grid).repeat(len(shown)).array,
            "label": np.tile(task.classes.labels[shown], len(grid)),
            "probability": means[:, shown].ravel(),
        }
    )


def _used_column(schema: Schema, column: object) -> ColumnKind:
    if isinstance(column, int | np.integer) and not schema.has_names:
        column = f"x{column}"
    if not isinstance(column, str):
        raise InputTypeError(f"`column` must be the name of one column, not {column!r}.")
    name = schema.names[find_columns([column], schema.names)[0]]
    if name not in schema.required:
        raise InputError(f"Nothing depends on column {name!r}. {schema.columns[name].describe()}")
    return schema.columns[name]


def _given(column: ColumnKind, values: Vector) -> Cells:
    cells = cells_of([values] if np.isscalar(values) else values)
    if getattr(cells, "ndim", 1) != 1 or not 0 < len(cells) <= _MOST_POINTS:
        raise InputError(f"`values` must be a list of 1 to {_MOST_POINTS:,} values.")
    findings = Findings()
    column.parse(as_column(cells), findings)
    findings.warn()
    return cells
