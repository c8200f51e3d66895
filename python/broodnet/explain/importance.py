"""How much a model leans on each column."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..aliases import Seed
from ..arguments import whole_number
from ..data.dataset import Source
from ..data.sampling import some_rows
from ..errors import InputError
from ..model.fitted import Model, model_of
from ..model.prediction import dataset_for, targets_of
from ..model.training_data import ByRow
from ..model.variations import Assignment, predictions_with
from ..seeds import resolve_seed
from ..tasks.task import Outcomes

if TYPE_CHECKING:
    from ..estimators import Estimator

USUAL_REPEATS = 5
_MOST_REPEATS = 1000


def permutation_importance(
    model: "Estimator | Model",
    X: "Source | None" = None,
    y: ByRow = None,
    repeats: int = USUAL_REPEATS,
    random_state: Seed = None,
    *,
    max_rows: int = 5000,
) -> pd.DataFrame:
    """Measure how much the loss rises when each column's values are shuffled among the rows.

    The loss is the log loss, or for amounts the RMSE. Give rows that the model was not trained on: on
    training rows, a column that it merely memorised looks important too. Columns that carry the same
    information share the credit.

    Parameters
    ----------
    model : Classifier or Regressor
        A fitted model.
    X : table, path or list of paths, default=None
        The rows. Without them, it gives what the fit measured on held-out rows. `std` is then a
        standard error.
    y : array-like or str, default=None
        The labels, or their column's name. By default, the column that the model was trained to predict.
    repeats : int, default=5
        How often each column is shuffled.
    random_state : int or RandomState, default=None
        The seed of the shuffles. By default, the model's own.
    max_rows : int, default=5000
        Of more rows than this, a sample is used.

    Returns
    -------
    pandas.DataFrame
        A row for each column in use, most important first: `column`, `importance`, and its standard
        deviation over the repeats, `std`.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=1).fit(train, "breeds")
    >>> bn.permutation_importance(model, test)["column"].tolist()
    ['tail_length', 'wing_length', 'comb_height']
    """
    repeats = whole_number(repeats, "repeats", most=_MOST_REPEATS)
    max_rows = whole_number(max_rows, "max_rows", 2)
    model = model_of(model)
    if X is None:
        if y is not None:
            raise InputError("`X` is missing. Give the rows that go with `y`.")
        return held_out_frame(model)
    dataset = dataset_for(model, X)
    targets = targets_of(model, dataset, y)
    rows = np.flatnonzero(model.task.is_known(targets))
    if len(rows) < 2:
        raise InputError("`X` needs at least two rows with a label, or there is nothing to shuffle.")
    rows = rows[some_rows(len(rows), max_rows)]
    seed = model.seed if random_state is None else resolve_seed(random_state)
    return importance_in_matrix(
        model, model.schema.transform(dataset.take(rows)), Outcomes(targets[rows]), repeats, seed
    )


def importance_in_matrix(
    model: Model,
    matrix: np.ndarray,
    known: Outcomes,
    repeats: int,
    seed: int,
    assignments: list[Assignment] | None = None,
) -> pd.DataFrame:
    """`permutation_importance` for rows that have been through the schema."""
    rng = np.random.default_rng(seed)
    rows = np.arange(len(known.targets))
    # All columns get the same shuffles, which makes their differences less noisy.
    shuffles = [rng.permutation(rows) for _ in range(repeats)]

    def losses(places: list[int], orders: list[np.ndarray]) -> np.ndarray:
        columns = matrix[:, places]
        outcomes = predictions_with(model, matrix, places, [columns[order] for order in orders], assignments)
        return np.array([model.task.mean_loss(known, each) for each in outcomes])

    unshuffled = losses([], [rows])
    places = model.schema.places()
    rises = np.reshape([losses(own, shuffles) - unshuffled for own in places.values()], (-1, repeats))
    return _ranked(model, list(places), rises.mean(axis=1), rises.std(axis=1))


def held_out_frame(model: Model) -> pd.DataFrame:
    found = model.held_out_importance
    is_used = np.isin(model.schema.names, model.schema.required)
    return _ranked(model, list(model.schema.required), found.rises[is_used], found.errors[is_used])


def _ranked(model: Model, names: list[str], rises: np.ndarray, spreads: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame({"column": names, "importance": rises, "std": spreads})
    frame.attrs["loss"] = model.task.loss_name
    return frame.sort_values("importance", ascending=False, kind="stable", ignore_index=True)
