"""The simple methods that a model has to beat: a constant answer, and a logistic or linear regression."""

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
from sklearn.linear_model import LogisticRegression, Ridge
from threadpoolctl import threadpool_limits

from ..columns.kind import Input
from ..columns.scaling import unsquashed
from ..errors import InputError
from ..model.fitted import Model
from ..tasks import Classification
from ..tasks.task import Outcomes, Scores, Task
from .rows import ScoredRows, outcomes_of

Design: TypeAlias = np.ndarray | sparse.csr_matrix

_MOST_DENSE_LEVELS = 300
_MOST_ITERATIONS = 300
_SLIGHT_GAP = 0.02  # Enough rows make any gap in log loss sure, but not worth a choice of method.
_STANDARD_ERRORS, _ROUNDING = 2, 1e-4


class Comparison(NamedTuple):
    """Three methods, measured on the same rows."""

    model: Scores
    linear: Scores
    constant: Scores

    @property
    def lead(self) -> int:
        """1 if the model's loss is clearly below the regression's, -1 if above, else 0."""
        is_slight = math.isclose(self.model.loss, self.linear.loss, rel_tol=_SLIGHT_GAP)
        return 0 if is_slight else clear_lead(self.model, self.linear)

    @property
    def beats_guessing(self) -> bool:
        return clear_lead(self.model, self.constant) > 0


def clear_lead(one: Scores, other: Scores) -> int:
    """The sign of the paired difference in loss, if it exceeds two standard errors."""
    gains = other.row_losses - one.row_losses
    is_clear = abs(one.sampling.standard_errors(gains)) > _STANDARD_ERRORS
    lead = other.loss - one.loss
    return int(np.sign(lead)) if is_clear and abs(lead) > _ROUNDING * other.loss else 0


def comparisons(model: Model, train: ScoredRows, test: ScoredRows | None) -> list[Comparison]:
    """On the model's own folds, and then on the test rows, if there are any."""
    task = model.task
    are_classes = isinstance(task, Classification)
    regress = _logistic if are_classes else _least_squares
    held_out = model.held_out
    pool = train.pool
    x = linear_inputs(train.pool_matrix, model.schema.inputs, are_classes)
    known = Outcomes(held_out.targets, held_out.weights).take(pool)
    folds = held_out.leading.folds[pool]
    numbers = np.unique(folds[folds >= 0])
    jobs = [(held_out.leading.splits[fold].training[pool], x[folds == fold]) for fold in numbers]
    if test is not None:
        jobs.append((np.ones(len(pool), bool), linear_inputs(test.matrix, model.schema.inputs, are_classes)))
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
        ThreadPoolExecutor(model.runtime.threads) as threads,
    ):
        fitted = list(
            threads.map(lambda job: regress(x[job[0]], known.take(job[0]), job[1], task.width), jobs)
        )
    out_of_fold = np.empty((len(pool), task.width))
    for fold, probabilities in zip(numbers, fitted, strict=False):
        out_of_fold[folds == fold] = probabilities
    out_of_fold = out_of_fold[folds >= 0]

    linear = _with_own_threshold(model, outcomes_of(train.sampled), out_of_fold)
    truth = train.evaluation.truth
    weights = outcomes_of(train.evaluation).relative_weights()
    if isinstance(task, Classification):
        guess = np.bincount(truth, weights, task.width) / len(truth)
        task = replace(task, class_weights=None, threshold=None, factors=None)
    else:
        guess = np.average(truth, weights=weights, keepdims=True)

    def compare(ours: Scores, predictions: np.ndarray) -> Comparison:
        guesses = np.tile(guess, (len(predictions), 1))
        outcomes = outcomes_of(ours)
        return Comparison(
            ours,
            linear.evaluate(outcomes, predictions, ours.rows),
            task.evaluate(outcomes, guesses, ours.rows),
        )

    on_folds = compare(train.sampled, out_of_fold)
    return [on_folds] if test is None else [on_folds, compare(test.sampled, fitted[-1])]


def linear_inputs(matrix: np.ndarray, inputs: Sequence[Input], is_squashed: bool = True) -> Design:
    """The networks' own inputs, with each category spread over a column for each of its values."""
    numbers = matrix[:, [each.kind in ("number", "flag", "evidence") for each in inputs]].astype(float)
    if not is_squashed:
        n_scaled = sum(each.scale is not None for each in inputs)
        numbers[:, :n_scaled] = unsquashed(numbers[:, :n_scaled])
    parts = [sparse.csr_matrix(numbers)]
    for codes, each in zip(matrix.T, inputs, strict=True):
        if each.kind == "code":
            (rows,) = np.nonzero(codes >= 0)
            ones = (np.ones(len(rows)), (rows, codes[rows].astype(int)))
            parts.append(sparse.csr_matrix(ones, shape=(len(matrix), each.levels)))
    joined = sparse.hstack(parts, format="csr")
    return joined.toarray() if sum(each.levels for each in inputs) <= _MOST_DENSE_LEVELS else joined


def _least_squares(x: Design, known: Outcomes, new: Design, width: int) -> np.ndarray:
    """With a slight penalty, so that a rare category or a wide table has an answer."""
    if not (x.shape[0] and x.shape[1]):
        return np.full(
            (new.shape[0], width), np.average(known.targets, weights=known.weights) if x.shape[0] else 0
        )
    return Ridge().fit(x, known.targets, known.relative_weights()).predict(new)[:, None]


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


def _with_own_threshold(model: Model, outcomes: Outcomes, probabilities: np.ndarray) -> Task:
    """The task with the logistic regression's threshold for the model's goal, if it can meet that."""
    task = model.task
    if isinstance(task, Classification) and task.rule and model.settings.threshold:
        with suppress(InputError):
            return task.with_threshold(model.settings.threshold, outcomes, probabilities, None)
    return task
