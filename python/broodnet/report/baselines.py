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
from .rows import ScoredRows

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
    rows = np.arange(len(one.truth))
    ours, theirs = (np.log(each.probabilities[rows, one.truth].clip(1e-15)) for each in (one, other))
    gain = ours - theirs
    margin = _STANDARD_ERRORS * gain.std() / math.sqrt(len(rows)) + _ROUNDING
    return int(np.sign(gain.mean())) if abs(gain.mean()) > margin else 0


def comparisons(model: Model, train: ScoredRows, test: ScoredRows | None) -> list[Comparison]:
    """On the model's own folds, and then on the test rows, if there are any."""
    task = model.classification
    x = linear_inputs(train.matrix, model.schema.inputs)
    truth = train.sampled.truth
    rows = train.numbers[train.sample]
    splits = [split for split in model.held_out.splits if split.repeat == 0 and split.held_out[rows].any()]
    jobs = [(split.training[rows], x[split.held_out[rows]]) for split in splits]
    if test is not None:
        jobs.append((np.ones(len(truth), bool), linear_inputs(test.matrix, model.schema.inputs)))
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
        ThreadPoolExecutor(model.runtime.threads) as pool,
    ):
        outcomes = list(pool.map(lambda job: _logistic(x[job[0]], truth[job[0]], job[1], task.width), jobs))
    out_of_fold = np.empty((len(truth), task.width))
    for split, probabilities in zip(splits, outcomes, strict=False):
        out_of_fold[split.held_out[rows]] = probabilities

    logistic = _with_own_threshold(model, truth, out_of_fold)
    majority = replace(task, class_weights=None, threshold=None)
    shares = np.bincount(train.evaluation.truth, minlength=task.width) / len(train.numbers)

    def compare(ours: Evaluation, probabilities: np.ndarray) -> Comparison:
        guesses = np.tile(shares, (len(probabilities), 1))
        return Comparison(
            ours,
            logistic.evaluate(ours.truth, probabilities, ours.rows),
            majority.evaluate(ours.truth, guesses, ours.rows),
        )

    on_folds = compare(train.sampled, out_of_fold)
    return [on_folds] if test is None else [on_folds, compare(test.sampled, outcomes[-1])]


def linear_inputs(matrix: np.ndarray, inputs: Sequence[Input]) -> Design:
    """The networks' own inputs, with each category spread over a column for each of its values."""
    parts = [sparse.csr_matrix(matrix[:, [each.kind != "code" for each in inputs]].astype(float))]
    for codes, each in zip(matrix.T, inputs, strict=True):
        if each.kind == "code":
            (rows,) = np.nonzero(codes >= 0)
            ones = (np.ones(len(rows)), (rows, codes[rows].astype(int)))
            parts.append(sparse.csr_matrix(ones, shape=(len(matrix), each.levels)))
    joined = sparse.hstack(parts, format="csr")
    return joined.toarray() if sum(each.levels for each in inputs) <= _MOST_DENSE_LEVELS else joined


def _logistic(x: Design, truth: np.ndarray, new: Design, n_classes: int) -> np.ndarray:
    # A class that these rows lack gets the chance of one row, so that it can't decide the log loss.
    probabilities = np.full((new.shape[0], n_classes), 1 / (len(truth) + 1))
    seen, counts = np.unique(truth, return_counts=True)
    if len(seen) > 1 and x.shape[1]:
        probabilities[:, seen] = (
            LogisticRegression(max_iter=_MOST_ITERATIONS).fit(x, truth).predict_proba(new)
        )
    else:
        probabilities[:, seen] = counts / max(len(truth), 1)
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def _with_own_threshold(model: Model, truth: np.ndarray, probabilities: np.ndarray) -> Classification:
    """The task with the logistic regression's threshold for the model's goal, if it can meet that."""
    task = model.classification
    if task.threshold and model.settings.threshold:
        with suppress(InputError):
            return task.with_threshold(model.settings.threshold, truth, probabilities, None)
    return task
