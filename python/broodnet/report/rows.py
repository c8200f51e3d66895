"""The labelled rows that a report is measured on, and the bounded part of them that it works with."""

from dataclasses import dataclass, replace

import numpy as np

from ..columns.findings import Findings
from ..data.dataset import Dataset
from ..data.sampling import some_rows
from ..data.table import Table
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..model.checksums import row_checksums
from ..model.evaluating import out_of_fold, score_rows, whole_column
from ..model.fitted import Model
from ..model.prediction import targets_of
from ..model.training_data import ByRow
from ..tasks.task import Outcomes, Scores

_MOST_ROWS, _LEAST_ROWS = 100_000, 5000
_MOST_CELLS = 10_000_000
_MOST_WORK = 50_000_000  # Rows times inputs times classes: one step of the logistic regression.
_MISTAKES = 10
_ROUNDED_SHARE = 0.01  # A trip through a file, or another machine, may move a last bit in a few rows.
_ANOTHER_TABLE = "`train` is not the table that the model was trained on: {}. Give that table, in its order."


@dataclass(frozen=True)
class ScoredRows:
    """`evaluation` covers the user's rows `numbers`. `sample` and `mistakes` are places among those.

    The `pool` has the user's numbers of the sample, and of as large a share of the rows that were only
    learned from.
    """

    numbers: np.ndarray
    n_left_out: int
    evaluation: Scores
    sample: np.ndarray
    sampled: Scores
    table: Table  # Of the sample.
    matrix: np.ndarray
    mistakes: np.ndarray
    mistaken: Table
    pool: np.ndarray
    pool_matrix: np.ndarray
    learned_share: float = 0


def training_rows(model: Model, dataset: Dataset, y: ByRow, by: ByRow = None) -> ScoredRows:
    """The rows with their out-of-fold predictions, once the table has proved to be the one."""
    held_out = model.held_out
    if dataset.n_rows != len(held_out.targets):
        raise InputError(
            _ANOTHER_TABLE.format(f"that had {len(held_out.targets):,} rows, not {dataset.n_rows:,}")
        )
    differs = ~np.isclose(targets_of(model, dataset, y), held_out.targets, rtol=1e-9, atol=0, equal_nan=True)
    if differs.any():
        raise InputError(_ANOTHER_TABLE.format(f"row {differs.argmax() + 1:,} had another label"))
    scores = out_of_fold(model, whole_column(dataset, by))
    rows = _scored(model, dataset, held_out.leading.scored, scores, held_out.used_rows(model.task))
    n_fixed = model.schema.n_fixed_inputs
    if held_out.evidence is not None:
        rows.pool_matrix[:, n_fixed:] = held_out.evidence[rows.pool]
        rows.matrix[:, n_fixed:] = held_out.evidence[rows.numbers[rows.sample]]
    if held_out.checksums is not None:
        numbers = rows.numbers[rows.sample]
        changed = numbers[row_checksums(rows.matrix[:, :n_fixed]) != held_out.checksums[numbers]]
        if len(changed) > _ROUNDED_SHARE * len(numbers):
            cause = f"the labels agree, but the other columns do not, first in row {changed[0] + 1:,}"
            raise InputError(_ANOTHER_TABLE.format(cause))
    return rows


def test_rows(model: Model, dataset: Dataset, y: ByRow, by: ByRow = None) -> ScoredRows:
    evaluation, numbers, learned_share = score_rows(
        model, dataset, y, rows="test rows", argument="y_test", by=by
    )
    return replace(_scored(model, dataset, numbers, evaluation, numbers), learned_share=learned_share)


def outcomes_of(evaluation: Scores) -> Outcomes:
    return Outcomes(evaluation.truth, *evaluation.sampling)


def _scored(
    model: Model, dataset: Dataset, numbers: np.ndarray, whole: Scores, used: np.ndarray
) -> ScoredRows:
    pool = used[_sample(model, len(used))]
    sample = np.flatnonzero(np.isin(numbers, pool))
    mistakes = _worst_mistakes(whole)
    wanted = np.union1d(pool, numbers[mistakes])
    taken = dataset.take(wanted)
    table, mistaken, pooled = (
        taken.take(wanted.searchsorted(x)) for x in (numbers[sample], numbers[mistakes], pool)
    )
    outcomes = outcomes_of(whole).take(sample)
    sampled = model.task.evaluate(outcomes, whole.predictions[sample], whole.rows, whole.scope)
    pool_matrix = model.schema.transform(pooled, Findings(are_wanted=False))
    matrix = pool_matrix if len(sample) == len(pool) else pool_matrix[pool.searchsorted(numbers[sample])]
    n_left_out = dataset.n_rows - len(used)
    return ScoredRows(
        numbers, n_left_out, whole, sample, sampled, table, matrix, mistakes, mistaken, pool, pool_matrix
    )


def _sample(model: Model, n_rows: int) -> np.ndarray:
    width = max(1, len(model.schema.inputs))
    affordable = min(_MOST_CELLS // width, _MOST_WORK // (width * model.task.width), _MOST_ROWS)
    return some_rows(n_rows, max(affordable, _LEAST_ROWS))


def _worst_mistakes(evaluation: Scores) -> np.ndarray:
    if not isinstance(evaluation, Evaluation):
        return np.argsort(-evaluation.row_losses, kind="stable")[:_MISTAKES]
    wrong = np.flatnonzero(evaluation.truth != evaluation.predicted)
    confidence = evaluation.probabilities[wrong, evaluation.predicted[wrong]]
    return wrong[np.argsort(-confidence, kind="stable")[:_MISTAKES]]
