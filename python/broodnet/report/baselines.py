"""The simple methods that a model has to beat: guessing the majority, and a logistic regression."""

import math
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ..columns.kind import Input
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..model.fitted import Model
from ..tasks import Classification
from ..tasks.task import Outcomes
from .rows import ScoredRows, outcomes_of

Design: TypeAlias = np.ndarray | sparse.csr_matrix

_MOST_DENSE_LEVELS = 300
_MOST_ITERATIONS = 300
_SLIGHT_GAP = 0.02  # Enough rows make any gap in log loss sure, but not worth a choice of method.
_STANDARD_ERRORS, _ROUNDING = 2, 1e-4


class Comparison(NamedTuple):
    """Three methods, measured on the same rows."""

    model: Evaluation
    logistic: Evaluation
    majority: Evaluation

    @property
    def lead(self) -> int:
        """1 if the model's log loss is clearly below the logistic regression's, -1 if above, else 0."""
        is_slight = math.isclose(self.model.log_loss, self.logistic.log_loss, rel_tol=_SLIGHT_GAP)
        return 0 if is_slight else clear_lead(self.model, self.logistic)

    @property
    def beats_guessing(self) -> bool:
        return clear_lead(self.model, self.majority) > 0


def clear_lead(one: Evaluation, other: Evaluation) -> int:
    """The sign of the paired difference in log loss, if it exceeds two standard errors."""
    gains = other.row_losses - one.row_losses
    is_clear = abs(one.sampling.standard_errors(gains)) > _STANDARD_ERRORS
    lead = other.log_loss - one.log_loss
    return int(np.sign(lead)) if is_clear and abs(lead) > _ROUNDING else 0


def comparisons(model: Model, train: ScoredRows, test: ScoredRows | None) -> list[Comparison]:
    """On the model's own folds, and then on the test rows, if there are any."""
    task = model.classification
    held_out = model.held_out
    pool = train.pool
    x = linear_inputs(train.pool_matrix, model.schema.inputs)
    known = Outcomes(held_out.targets, held_out.weights).take(pool)
    folds = held_out.leading.folds[pool]
    numbers = np.unique(folds[folds >= 0])
    jobs = [(held_out.leading.splits[fold].training[pool], x[folds == fold]) for fold in numbers]
    if test is not None:
        jobs.append((np.ones(len(pool), bool), linear_inputs(test.matrix, model.schema.inputs)))
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
        ThreadPoolExecutor(model.runtime.threads) as threads,
    ):
        fitted = list(
            threads.map(lambda job: _logistic(x[job[0]], known.take(job[0]), job[1], task.width), jobs)
        )
    out_of_fold = np.empty((len(pool), task.width))
    for fold, probabilities in zip(numbers, fitted, strict=False):
        out_of_fold[folds == fold] = probabilities
    out_of_fold = out_of_fold[folds >= 0]

    logistic = _with_own_threshold(model, outcomes_of(train.sampled), out_of_fold)
    majority = replace(task, class_weights=None, threshold=None)
    everything = outcomes_of(train.evaluation)
    shares = np.bincount(everything.targets, everything.relative_weights(), task.width) / len(train.numbers)

    def compare(ours: Evaluation, probabilities: np.ndarray) -> Comparison:
        guesses = np.tile(shares, (len(probabilities), 1))
        return Comparison(
            ours,
            logistic.evaluate(outcomes_of(ours), probabilities, ours.rows),
            majority.evaluate(outcomes_of(ours), guesses, ours.rows),
        )

    on_folds = compare(train.sampled, out_of_fold)
    return [on_folds] if test is None else [on_folds, compare(test.sampled, fitted[-1])]


def linear_inputs(matrix: np.ndarray, inputs: Sequence[Input]) -> Design:
    """The networks' own inputs, with each category spread over a column for each of its values."""
    parts = [
        sparse.csr_matrix(matrix[:, [each.kind not in ("code", "key") for each in inputs]].astype(float))
    ]
    for codes, each in zip(matrix.T, inputs, strict=True):
        if each.kind == "code":
            (rows,) = np.nonzero(codes >= 0)
            ones = (np.ones(len(rows)), (rows, codes[rows].astype(int)))
            parts.append(sparse.csr_matrix(ones, shape=(len(matrix), each.levels)))
    joined = sparse.hstack(parts, format="csr")
    return joined.toarray() if sum(each.levels for each in inputs) <= _MOST_DENSE_LEVELS else joined


def _logistic(x: Design, known: Outcomes, new: Design, n_classes: int) -> np.ndarray:
    truth = known.targets
    # A class that these rows lack gets the chance of one row, so that it can't decide the log loss.
    probabilities = np.full((new.shape[0], n_classes), 1 / (len(truth) + 1))
    seen = np.unique(truth)
    if len(seen) > 1 and x.shape[1]:
        regression = LogisticRegression(max_iter=_MOST_ITERATIONS).fit(x, truth, known.relative_weights())
        probabilities[:, seen] = regression.predict_proba(new)
    elif len(seen):
        probabilities[:, seen] = np.bincount(truth, known.relative_weights())[seen] / len(truth)
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def _with_own_threshold(model: Model, outcomes: Outcomes, probabilities: np.ndarray) -> Classification:
    """The task with the logistic regression's threshold for the model's goal, if it can meet that."""
    task = model.classification
    if task.threshold and model.settings.threshold:
        with suppress(InputError):
            return task.with_threshold(model.settings.threshold, outcomes, probabilities, None)
    return task
