"""Precision, recall and F1 for each class, with scikit-learn's numbers and layout."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, overload

import numpy as np

from ..aliases import Label, State
from ..arguments import flag, whole_number
from ..data.labels import label_text, sorted_levels
from ..errors import InputError
from ..public import public
from .counting import count_labels, count_text, distinct_labels, occurring_classes, require_keywords
from .r_format import pad_left, width

if TYPE_CHECKING:
    from ..aliases import Vector

_HEADINGS = ("precision", "recall", "f1-score", "support")
_MOST_DIGITS = 17  # all that a double holds


class _Row(NamedTuple):
    name: str
    scores: Sequence[float | None]  # precision, recall and F1; accuracy stands alone in F1's place
    support: float

    def numbers(self) -> float | dict[str, float]:
        given = [float(score) for score in self.scores if score is not None]
        if len(given) == 1:
            return given[0]
        return dict(zip(_HEADINGS, [*given, float(self.support)], strict=True))


@public
class ClassificationReport(str):
    """The report's text, which also holds its numbers.

    `classification_report` makes it. It is a `str` in every other way.

    Attributes
    ----------
    scores : dict
        The numbers, of which `to_dict` gives a copy.

    Examples
    --------
    >>> import broodnet as bn
    >>> report = bn.classification_report(truth=["a", "a", "b"], predicted=["a", "b", "b"])
    >>> report.splitlines()[2].split()
    ['a', '1.00', '0.50', '0.67', '2']
    """

    scores: State

    def to_dict(self) -> State:
        """The numbers, as scikit-learn's `output_dict` arranges them.

        Returns
        -------
        dict
            "precision", "recall", "f1-score" and "support" for each class and average. "accuracy" is one
            number.
        """
        return {name: dict(row) if isinstance(row, dict) else row for name, row in self.scores.items()}

    def __repr__(self) -> str:
        return str(self)


@overload
def classification_report(
    *positional: object,
    truth: "Vector | None" = ...,
    predicted: "Vector | None" = ...,
    labels: "Vector | None" = ...,
    target_names: Sequence[str] | np.ndarray | None = ...,
    digits: int = ...,
    output_dict: Literal[False] = ...,
    zero_division: int = ...,
) -> ClassificationReport: ...
@overload
def classification_report(
    *positional: object,
    truth: "Vector | None" = ...,
    predicted: "Vector | None" = ...,
    labels: "Vector | None" = ...,
    target_names: Sequence[str] | np.ndarray | None = ...,
    digits: int = ...,
    output_dict: Literal[True],
    zero_division: int = ...,
) -> State: ...
def classification_report(
    *positional: object,
    truth: "Vector | None" = None,
    predicted: "Vector | None" = None,
    labels: "Vector | None" = None,
    target_names: Sequence[str] | np.ndarray | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: int = 0,
) -> ClassificationReport | State:
    """Precision, recall, F1 and support for each class. `truth` and `predicted` must be given by name.

    The options are scikit-learn's. Unlike there, a categorical keeps its order, and the class 1.0 is named
    "1".

    Parameters
    ----------
    *positional : tuple
        Refused, since libraries disagree on the order of the next two.
    truth : array-like
        Each row's true label.
    predicted : array-like
        Each row's predicted label.
    labels : array-like, default=None
        Chooses and orders the classes. By default, those that occur.
    target_names : list of str, default=None
        Renames the classes.
    digits : int, default=2
        The decimals in the text.
    output_dict : bool, default=False
        Whether to give the numbers in place of the text.
    zero_division : {0, 1}, default=0
        Stands in for 0/0.

    Returns
    -------
    ClassificationReport or dict
        Text with a `to_dict` method, or with `output_dict` that dict.

    Examples
    --------
    >>> import broodnet as bn
    >>> report = bn.classification_report(truth=["a", "a", "b"], predicted=["a", "b", "b"])
    >>> report.to_dict()["a"]["recall"]
    0.5
    """
    require_keywords("classification_report", positional, truth, predicted)
    listed = None if labels is None else distinct_labels(labels)
    table, classes = count_labels(truth, predicted, listed)
    shown = occurring_classes(table) if listed is None else np.arange(len(listed))
    if not len(shown):
        raise InputError("`labels` is empty. List the classes to report on.")
    names = [classes[code] for code in shown]
    if target_names is not None:
        if np.ndim(target_names) != 1 or len(target_names) != len(shown):
            raise InputError(
                f"`target_names` must have a name for each of the {len(shown)} classes. "
                "If these rows lack a class, list them all in `labels`."
            )
        if listed is None and names != sorted_levels(names):
            # scikit-learn would sort the classes, and so give the names to other rows.
            raise InputError(
                "`target_names` could follow the order of the levels or the sorted order, which differ. "
                "List the classes in `labels`, in the order of the names."
            )
        names = list(target_names)
    digits = whole_number(digits, "digits", 0, _MOST_DIGITS)
    zero_division = whole_number(zero_division, "zero_division", 0, 1)
    report = report_on(table, shown, names, digits, zero_division)
    return report.to_dict() if flag(output_dict, "output_dict") else report


def report_on(
    table: np.ndarray, shown: np.ndarray, names: Sequence[Label], digits: int = 2, zero_division: int = 0
) -> ClassificationReport:
    """The report on the classes `shown` of a table with predictions in rows."""
    counts = np.array([table.diagonal(), table.sum(axis=1), table.sum(axis=0)])[:, shown]
    support = counts[2]

    def measures(hits: np.ndarray, called: np.ndarray, actual: np.ndarray) -> np.ndarray:
        numerators = np.array([hits, hits, 2 * hits])
        denominators = np.array([called, actual, called + actual])
        return np.where(
            denominators > 0, numerators / np.where(denominators > 0, denominators, 1), zero_division
        )

    each = measures(*counts)
    by_class = [_Row(label_text(name), list(each[:, at]), support[at]) for at, name in enumerate(names)]
    total = support.sum()
    pooled = list(measures(*counts.sum(axis=1)))
    is_complete = np.isin(occurring_classes(table), shown).all()
    weights = support if support.any() else None
    averages = [
        _Row("accuracy", [None, None, pooled[2]], total) if is_complete else _Row("micro avg", pooled, total),
        _Row("macro avg", list(each.mean(axis=1)), total),
        _Row("weighted avg", list(np.average(each, 1, weights)), total),
    ]
    report = ClassificationReport(_text(by_class, averages, digits))
    report.scores = {row.name: row.numbers() for row in by_class + averages}
    return report


def _text(by_class: list[_Row], averages: list[_Row], digits: int) -> str:
    stub = max(digits, *(width(row.name) for row in by_class + averages))

    def line(name: str, cells: Iterable[str]) -> str:
        return pad_left(name, stub) + " " + "".join(f" {cell:>9}" for cell in cells) + "\n"

    def row_line(row: _Row) -> str:
        scores = ["" if score is None else f"{score:.{digits}f}" for score in row.scores]
        return line(row.name, [*scores, count_text(row.support)])

    blocks = ["".join(map(row_line, rows)) for rows in (by_class, averages)]
    return "\n".join([line("", _HEADINGS), *blocks])
