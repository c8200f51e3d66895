"""The plain methods that a model has to beat: guessing the majority, and a logistic regression."""

import math
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..evaluation.thresholds import choose_threshold
from ..schema import Input
from ..threads import thread_count
from .rows import Rows

_MOST_DENSE_LEVELS = 300
_SLIGHT_GAP = 0.02  # Enough rows make any gap in log loss sure, but not worth a choice of method.


class Contest(NamedTuple):
    """Three methods, measured on the same rows."""

    model: Evaluation
    logistic: Evaluation
    majority: Evaluation

    @property
    def lead(self) -> int:
        """1 if the model's log loss is clearly below the logistic regression's, -1 if above, else 0."""
        slight = math.isclose(self.model.log_loss, self.logistic.log_loss, rel_tol=_SLIGHT_GAP)
        return 0 if slight else clear_lead(self.model, self.logistic)

    @property
    def beats_guessing(self) -> bool:
        return clear_lead(self.model, self.majority) > 0


def clear_lead(one: Evaluation, other: Evaluation) -> int:
    """The sign of the paired difference in log loss, if it exceeds two standard errors."""
    rows = np.arange(len(one.truth))
    ours, theirs = (np.log(each.probabilities[rows, one.truth].clip(1e-15)) for each in (one, other))
    gain = ours - theirs
    return int(np.sign(gain.mean())) if abs(gain.mean()) > 2 * gain.std() / math.sqrt(len(rows)) + 1e-4 else 0


def contests(model: Any, train: Rows, test: Rows | None) -> list[Contest]:
    """The contest on the model's own folds, and then that on the test rows, if there are any."""
    x, truth = linear_inputs(train.matrix, model.schema_.inputs), train.sampled.truth
    folds, n_classes = model.fold_[train.numbers[train.sample]], len(model.classes_)
    held = [folds == fold for fold in np.unique(folds)]
    jobs = [(~rows, x[rows]) for rows in held]
    if test is not None:
        jobs.append((np.ones(len(truth), bool), linear_inputs(test.matrix, model.schema_.inputs)))
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
        ThreadPoolExecutor(thread_count(model.n_jobs)) as pool,
    ):
        outcomes = list(pool.map(lambda job: _logistic(x[job[0]], truth[job[0]], job[1], n_classes), jobs))
    out_of_fold = np.empty((len(truth), n_classes))
    for rows, probabilities in zip(held, outcomes, strict=False):
        out_of_fold[rows] = probabilities

    threshold = _own_threshold(model, train.sampled, out_of_fold)
    shares = np.bincount(train.evaluation.truth, minlength=n_classes) / len(train.numbers)
    tilt = 1 if model.fitted_.class_weights is None else model.fitted_.class_weights[model.fitted_.order]
    pairs = [(train, out_of_fold)] + ([] if test is None else [(test, outcomes[-1])])
    return [
        Contest(
            rows.sampled,
            _like(rows.sampled, probabilities, threshold, tilt),
            _like(rows.sampled, np.tile(shares, (len(probabilities), 1)), None, 1),
        )
        for rows, probabilities in pairs
    ]


def linear_inputs(matrix: np.ndarray, inputs: Sequence[Input]) -> Any:
    """The networks' own inputs, with each category spread over a column for each of its values."""
    parts = [sparse.csr_matrix(matrix[:, [each.kind != "code" for each in inputs]].astype(float))]
    for codes, each in zip(matrix.T, inputs, strict=True):
        if each.kind == "code":
            (rows,) = np.nonzero(codes >= 0)
            ones = (np.ones(len(rows)), (rows, codes[rows].astype(int)))
            parts.append(sparse.csr_matrix(ones, shape=(len(matrix), each.levels)))
    joined = sparse.hstack(parts, format="csr")
    return joined.toarray() if sum(each.levels for each in inputs) <= _MOST_DENSE_LEVELS else joined


def _logistic(x: Any, truth: np.ndarray, new: Any, n_classes: int) -> np.ndarray:
    # A class that these rows lack gets the chance of one row, so that it can't decide the log loss.
    probabilities = np.full((new.shape[0], n_classes), 1 / (len(truth) + 1))
    seen, counts = np.unique(truth, return_counts=True)
    if len(seen) > 1 and x.shape[1]:
        probabilities[:, seen] = LogisticRegression(max_iter=300).fit(x, truth).predict_proba(new)
    else:
        probabilities[:, seen] = counts / max(len(truth), 1)
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def _own_threshold(model: Any, scores: Evaluation, probabilities: np.ndarray) -> float | None:
    """The logistic regression's threshold for the model's goal, or the model's own if it can't meet that."""
    if scores.threshold is not None and hasattr(model.threshold, "keys"):
        with suppress(InputError):
            is_positive = scores.truth == scores.positive
            return choose_threshold(is_positive, probabilities[:, scores.positive], **model.threshold).value
    return scores.threshold


def _like(other: Evaluation, probabilities: np.ndarray, threshold: float | None, tilt: Any) -> Evaluation:
    """Other probabilities for the same rows. `tilt` holds the class weights."""
    predicted, positive = (probabilities * tilt).argmax(axis=1), other.positive
    if threshold is not None and positive is not None:
        predicted = np.where(probabilities[:, positive] >= threshold, positive, 1 - positive)
    return Evaluation(other.truth, probabilities, predicted, other.classes, positive, other.rows, threshold)
