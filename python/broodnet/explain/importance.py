"""How much a classifier leans on each column."""

from typing import Any

import numpy as np
import pandas as pd

from ..arguments import whole_number
from ..classifier.new_rows import NewRows
from ..errors import InputError
from ..schema.sampling import some_rows
from ..seeds import resolve_seed
from .variations import Judges, check_fitted, inputs_by_column, probabilities_with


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
    check_fitted(model)
    table = NewRows(model.fitted_, X)
    truth = table.codes(y)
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
    rng, rows, inputs = np.random.default_rng(seed), np.arange(len(truth)), inputs_by_column(model)
    # All columns get the same shuffles, which makes their differences less noisy.
    orders = [rows, *(rng.permutation(rows) for _ in range(repeats))]

    def losses(places: list[int], orders: list[np.ndarray]) -> np.ndarray:
        columns = matrix[:, places]
        outcomes = probabilities_with(model, matrix, places, [columns[order] for order in orders], judges)
        return np.array([-np.log(each[rows, truth].clip(np.finfo(float).eps)).mean() for each in outcomes])

    unshuffled = losses([], orders[:1])
    rises = np.reshape([losses(places, orders[1:]) - unshuffled for places in inputs.values()], (-1, repeats))
    frame = pd.DataFrame({"column": list(inputs), "importance": rises.mean(axis=1), "std": rises.std(axis=1)})
    return frame.sort_values("importance", ascending=False, kind="stable", ignore_index=True)
