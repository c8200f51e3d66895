"""From true and predicted labels to a table of counts."""

from collections import Counter
from typing import Any

import numpy as np

from ..data.labels import (
    encode_labels,
    is_categorical,
    is_missing,
    python_value,
    recode,
    single_column,
    sorted_levels,
)
from ..errors import InputError, InputTypeError, warn
from ..messages import listed

MOST_CLASSES = 5000


def require_keywords(function: str, positional: tuple[Any, ...], truth: Any, predicted: Any) -> None:
    if positional or truth is None or predicted is None:
        raise InputTypeError(
            f"Name both arguments: {function}(truth=..., predicted=...). scikit-learn takes the truth first "
            "and caret the predictions, and a mix-up would silently swap sensitivity and precision."
        )


def distinct_labels(labels: Any) -> list[Any]:
    """The `labels` argument as a list of plain values."""
    if np.ndim(labels) != 1:
        raise InputTypeError(f"`labels` must be a list of the classes, not {labels!r}.")
    listed = [python_value(label) for label in labels]
    if any(map(is_missing, listed)):
        raise InputError("`labels` has a missing value. List the classes only.")
    if len(set(listed)) < len(listed):
        raise InputError(
            f"`labels` has {Counter(listed).most_common(1)[0][0]!r} twice. List each class once."
        )
    return listed


def count_labels(truth: Any, predicted: Any, labels: list[Any] | None) -> tuple[np.ndarray, list[Any]]:
    """The table of counts and its classes: `labels` first, then any others that occur."""
    truth_codes, truth_levels = encode_labels(truth, "truth")
    predicted_codes, predicted_levels = encode_labels(predicted, "predicted")
    _check_comparable(truth_levels, predicted_levels, labels or [])
    found = list(dict.fromkeys([*truth_levels, *predicted_levels]))
    if not is_categorical(single_column(truth)):
        if is_categorical(single_column(predicted)):
            found = list(dict.fromkeys([*predicted_levels, *truth_levels]))
        else:
            found = sorted_levels(found)
    classes = list(dict.fromkeys([*(labels or []), *found]))
    truth_codes = recode(truth_codes, truth_levels, classes)
    return count_codes(truth_codes, recode(predicted_codes, predicted_levels, classes), len(classes)), classes


def count_codes(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts with predictions in rows and truth in columns. Codes start at 0; a negative one is missing."""
    if classes > MOST_CLASSES:
        raise InputError(
            f"`truth` and `predicted` have {classes:,} distinct values, past the limit of {MOST_CLASSES:,} "
            "classes. Give class labels, not measurements or identifiers."
        )
    if len(truth) != len(predicted):
        raise InputError(
            f"`truth` has {len(truth):,} labels and `predicted` has {len(predicted):,}. Give one a row."
        )
    if not len(truth):
        raise InputError("`truth` and `predicted` are empty, so there is nothing to compare.")
    if min(truth.min(), predicted.min()) < 0:
        complete = (truth >= 0) & (predicted >= 0)
        if not complete.any():
            raise InputError("No row has both `truth` and `predicted`, so there is nothing to compare.")
        warn(f"Left out {np.sum(~complete):,} of {len(truth):,} rows, which lack `truth` or `predicted`.")
        truth, predicted = truth[complete], predicted[complete]
    cells = np.multiply(predicted, classes, dtype=np.intp)
    np.add(cells, truth, out=cells, dtype=np.intp)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def occurring_classes(table: np.ndarray) -> np.ndarray:
    return np.flatnonzero(table.any(axis=0) | table.any(axis=1))


def _check_comparable(truth: list[Any], predicted: list[Any], labels: list[Any]) -> None:
    known = {*truth, *labels}
    strangers = [level for level in predicted if level not in known]
    if fractions := [level for level in strangers if isinstance(level, float) and not level.is_integer()]:
        raise InputError(
            f"`predicted` holds {listed(fractions, 3)}, which look like probabilities. "
            "Turn them into class labels first."
        )
    other_kind = truth and labels and isinstance(truth[0], str) != isinstance(labels[0], str)
    if other_kind and set(labels).isdisjoint(truth):
        raise InputError(
            f"`labels` ({listed(labels)}) and `truth` ({listed(truth)}) share no class, since only one of "
            "them is text. Spell the classes alike in both."
        )
    if truth and predicted and len(strangers) == len(predicted):
        same_kind = isinstance(truth[0], str) == isinstance(predicted[0], str)
        if not same_kind or min(len(truth), len(predicted)) > 1:
            raise InputError(
                f"`truth` ({listed(truth)}) and `predicted` ({listed(predicted)}) share no class. "
                "Spell the classes alike in both, or list them all in `labels`."
            )
