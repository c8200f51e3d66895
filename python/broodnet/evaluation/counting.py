"""From true and predicted labels to a table of counts."""

from collections import Counter

import numpy as np

from ..aliases import Label, Vector
from ..data.labels import Labels, classes_of, codes_among, read_labels
from ..data.values.keys import is_missing, key_of, python_value
from ..errors import InputError, InputTypeError, warn
from ..messages import listed

MOST_CLASSES = 5000
_FEWEST_ROUNDED = 100


def require_keywords(function: str, positional: tuple[object, ...], truth: object, predicted: object) -> None:
    if positional or truth is None or predicted is None:
        raise InputTypeError(
            f"Name both arguments: {function}(truth=..., predicted=...). scikit-learn takes the truth first "
            "and caret the predictions, and a mix-up would silently swap sensitivity and precision."
        )


def distinct_labels(labels: Vector) -> list[Label]:
    """The `labels` argument as a list of Python's own values."""
    if np.ndim(labels) != 1:
        raise InputTypeError(f"`labels` must be a list of the classes, not {labels!r}.")
    classes = list(map(python_value, np.array(labels, dtype=object)))
    if any(map(is_missing, classes)):
        raise InputError("`labels` has a missing value. List the classes only.")
    if len(set(classes)) < len(classes):
        raise InputError(
            f"`labels` has {Counter(classes).most_common(1)[0][0]!r} twice. List each class once."
        )
    return classes


def count_labels(
    truth: Vector, predicted: Vector, labels: list[Label] | None
) -> tuple[np.ndarray, list[Label]]:
    """The table of counts and its classes: `labels` first, then any others that occur."""
    actual = read_labels(truth, "truth")
    called = read_labels(predicted, "predicted")
    _check_comparable(actual, called, labels or [])
    classes = classes_of(actual, called, first=labels or [])
    return count_codes(codes_among(actual, classes), codes_among(called, classes), len(classes)), classes


def count_codes(
    truth: np.ndarray, predicted: np.ndarray, classes: int, weights: np.ndarray | None = None
) -> np.ndarray:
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
    return np.bincount(cells, weights, classes**2).reshape(classes, classes)


def occurring_classes(table: np.ndarray) -> np.ndarray:
    return np.flatnonzero(table.any(axis=0) | table.any(axis=1))


def _check_comparable(actual: Labels, called: Labels, labels: list[Label]) -> None:
    truth = classes_of(actual)
    predicted = classes_of(called)
    known = set(map(key_of, [*truth, *labels]))
    strangers = [level for level in predicted if key_of(level) not in known]
    if fractions := [level for level in strangers if isinstance(level, float) and not level.is_integer()]:
        raise InputError(
            f"`predicted` holds {listed(fractions, 3)}, which look like probabilities. "
            "Turn them into class labels first."
        )
    if truth and labels and _differ_in_kind(truth, labels) and len(known) == len(truth) + len(labels):
        raise InputError(
            f"`labels` ({listed(labels)}) and `truth` ({listed(truth)}) share no class, since only one of "
            "them is text. Spell the classes alike in both."
        )
    share_none = truth and predicted and len(strangers) == len(predicted)
    if share_none and (_differ_in_kind(truth, predicted) or min(len(truth), len(predicted)) > 1):
        raise InputError(
            f"`truth` ({listed(truth)}) and `predicted` ({listed(predicted)}) share no class. "
            "Spell the classes alike in both, or list them all in `labels`."
        )


def _differ_in_kind(some: list[Label], others: list[Label]) -> bool:
    return isinstance(some[0], str) != isinstance(others[0], str)


def count_text(count: float, grouping: str = "") -> str:
    """A count, or a sum of weights."""
    if count == round(count) or count >= _FEWEST_ROUNDED:
        return f"{count:{grouping}.0f}"
    return f"{count:.3g}"
