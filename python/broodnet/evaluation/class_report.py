"""Precision, recall and F1 for each class, with scikit-learn's numbers and layout."""

from typing import Any

import numpy as np

from ..arguments import flag, whole_number
from ..data.labels import label_text, sorted_levels
from ..errors import InputError
from .counting import count_labels, distinct_labels, occurring_classes, require_keywords
from .r_format import pad_left, width

_HEADINGS = ("precision", "recall", "f1-score", "support")


class ClassificationReport(str):
    """The report's text, which also holds its numbers."""

    scores: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """The numbers, as scikit-learn's `output_dict` arranges them."""
        return {name: dict(row) if isinstance(row, dict) else row for name, row in self.scores.items()}

    def __repr__(self) -> str:
        return str(self)


def classification_report(
    *positional: Any,
    truth: Any = None,
    predicted: Any = None,
    labels: Any = None,
    target_names: Any = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: int = 0,
) -> Any:
    """Precision, recall, F1 and support for each class. `truth` and `predicted` must be given by name.

    The options are scikit-learn's: `labels` chooses and orders the classes, `target_names` renames them,
    and `zero_division` (0 or 1) stands in for 0/0. The result is text with a `to_dict` method, or with
    `output_dict` that dict. Unlike there, a categorical keeps its order, and the class 1.0 is named "1".

    >>> classification_report(truth=["a", "a", "b"], predicted=["a", "b", "b"]).to_dict()["a"]["recall"]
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
    digits = whole_number(digits, "digits", 0, 17)
    report = report_on(table, shown, names, digits, whole_number(zero_division, "zero_division", 0, 1))
    return report.to_dict() if flag(output_dict, "output_dict") else report


def report_on(
    table: np.ndarray, shown: np.ndarray, names: list[Any], digits: int = 2, zero_division: int = 0
) -> ClassificationReport:
    """The report on the classes `shown` of a table with predictions in rows."""
    counts = np.array([table.diagonal(), table.sum(axis=1), table.sum(axis=0)])[:, shown]
    support = counts[2]

    def measures(hits: Any, called: Any, actual: Any) -> np.ndarray:
        above, below = np.array([hits, hits, 2 * hits]), np.array([called, actual, called + actual])
        return np.where(below > 0, above / np.maximum(below, 1), zero_division)

    each = measures(*counts)
    by_class = [(label_text(name), [*each[:, at], support[at]]) for at, name in enumerate(names)]
    pooled = [*measures(*counts.sum(axis=1)), support.sum()]
    is_complete = np.isin(occurring_classes(table), shown).all()
    averages = [
        ("accuracy", [None, None, *pooled[2:]]) if is_complete else ("micro avg", pooled),
        ("macro avg", [*each.mean(axis=1), support.sum()]),
        ("weighted avg", [*np.average(each, 1, support if support.any() else None), support.sum()]),
    ]
    report = ClassificationReport(_text(by_class, averages, digits))
    report.scores = {
        name: float(row[2]) if row[0] is None else dict(zip(_HEADINGS, map(float, row), strict=True))
        for name, row in by_class + averages
    }
    return report


def _text(by_class: list[tuple[str, list[Any]]], averages: list[tuple[str, list[Any]]], digits: int) -> str:
    stub = max(digits, *(width(name) for name, _ in by_class + averages))

    def line(name: str, cells: Any) -> str:
        return pad_left(name, stub) + " " + "".join(f" {cell:>9}" for cell in cells) + "\n"

    def block(rows: list[tuple[str, list[Any]]]) -> str:
        return "".join(
            line(name, [*("" if score is None else f"{score:.{digits}f}" for score in scores), support])
            for name, (*scores, support) in rows
        )

    return "\n".join([line("", _HEADINGS), block(by_class), block(averages)])
