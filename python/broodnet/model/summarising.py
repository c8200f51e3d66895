"""What a fit keeps for explanations, while it still has the rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..columns.typical import Layout
from ..data.matrix import Matrix
from ..data.sampling import some_rows
from ..evaluation.effective import Sampling
from ..tasks.task import Outcomes
from ..validation.split import fold_of_row
from .fitted import Model
from .importance import Importance, Shuffling, measure_importance
from .reference import Reference, sample_size
from .variations import Assignment, predict_copies

_MOST_SPLITS, _MOST_FAST_SPLITS = 5, 2  # Each takes a while to set up.


def with_summaries(model: Model, matrix: Matrix, rows: np.ndarray) -> Model:
    """Row i of `matrix` is the user's row `rows[i]`."""
    layout = Layout(model.schema)
    held_out = model.held_out
    chosen = _sample(matrix, np.arange(len(rows)), sample_size(model.schema))
    sampling = Sampling(held_out.weights, held_out.leading.groups).take(rows[chosen])
    reference = Reference.of(layout, matrix[chosen], held_out.leading.predictions[rows[chosen]], sampling)
    return replace(model, reference=reference, importance=_importance(model, layout, matrix, rows))


def _importance(model: Model, layout: Layout, matrix: Matrix, rows: np.ndarray) -> Importance:
    """Of the members that serve the kind of new row that the leading score is for."""
    ensembles = [*(branch.ensemble for branch in model.ensemble.branches), model.ensemble]
    route = model.held_out.leading.route
    ensemble = ensembles[-1 if route is None else route]
    if not (ensemble.splits and layout.names):
        return Importance(*np.zeros((2, len(model.schema.names))))
    is_fast = model.settings.effort == "fast"
    shuffling = Shuffling.for_table(len(rows), len(layout.names), is_fast)
    splits = [split for split in ensemble.splits if split.held_out.any()]
    splits = splits[: _MOST_FAST_SPLITS if is_fast else _MOST_SPLITS]
    folds = fold_of_row(splits)[rows]
    chosen = _sample(matrix, np.flatnonzero(folds >= 0), shuffling.n_rows)
    folds = folds[chosen]
    assignments = [Assignment(ensemble.of_split(splits[fold]), folds == fold) for fold in np.unique(folds)]
    outcomes = Outcomes(model.held_out.targets, model.held_out.weights).take(rows[chosen])
    predict = partial(predict_copies, model, assignments=assignments)
    rng = np.random.default_rng(model.seed)
    return measure_importance(
        model.schema, layout, model.task, matrix[chosen], outcomes, predict, shuffling, rng
    )


def _sample(matrix: Matrix, rows: np.ndarray, most: int) -> np.ndarray:
    """A matrix on disk is in random order, and its first rows are the quickest to read."""
    return rows[some_rows(len(rows), most)] if isinstance(matrix, np.ndarray) else rows[:most]
