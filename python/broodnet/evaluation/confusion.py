"""The confusion matrix, with every statistic of caret's confusionMatrix."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import Label
from ..arguments import number, one_of, suggestion
from ..data.labels import label_text, python_value
from ..errors import InputError
from ..messages import listed
from ..public import public
from .confusion_text import HIDDEN, confusion_text
from .counting import count_labels, distinct_labels, occurring_classes, require_keywords
from .statistics import class_statistics, overall_statistics

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from ..aliases import Vector


@public
class ConfusionMatrix:
    """The statistics of a square table of counts, with predictions in rows and truth in columns.

    A statistic that is undefined is NaN.

    Parameters
    ----------
    table : array-like or data frame
        The counts.
    labels : array-like, default=None
        The classes in the table's order. By default, a data frame's columns, or 0, 1, 2, ...
    positive : label, default=None
        The class that two classes' statistics are about. By default the first, as in caret.
    prevalence : float or dict, default=None
        Replaces the observed class shares in the predictive values: one number for two classes, else a dict
        by class.
    mode : {"sens_spec", "prec_recall", "everything"}, default="sens_spec"
        Chooses the statistics to print.
    effective_rows : float, default=None
        For a table of summed weights, or of rows that are not independent: how many rows the interval
        and the tests may count on.

    Attributes
    ----------
    table : ndarray
        The counts.
    labels : list
        The classes in its order.
    positive : label or None
        The positive class. Of more than two classes there is none, unless one was named.
    overall : dict of str to float
        The statistics of the whole table, by caret's names.
    by_class : dict
        By caret's names: for two classes a number about the `positive` one; for more, an array in the order
        of `labels`.

    Examples
    --------
    >>> import broodnet as bn
    >>> cm = bn.ConfusionMatrix([[8, 1], [2, 9]], labels=["sick", "well"])
    >>> cm.overall["Accuracy"], cm.by_class["Sensitivity"]
    (0.85, 0.8)
    """

    def __init__(
        self,
        table: "ArrayLike | pd.DataFrame",
        labels: "Vector | None" = None,
        *,
        positive: Label | None = None,
        prevalence: float | Mapping[Label, float] | None = None,
        mode: str = "sens_spec",
        effective_rows: float | None = None,
    ) -> None:
        self.table = _counts(table, must_be_whole=effective_rows is None)
        self.effective_rows = effective_rows
        if labels is None and _has_unlike_axes(table):
            raise InputError("The rows and columns of `table` must name the same classes in the same order.")
        named = getattr(table, "columns", range(len(self.table))) if labels is None else labels
        self.labels = distinct_labels(named)
        if len(self.labels) != len(self.table):
            raise InputError(f"`labels` has {len(self.labels)} classes, but `table` has {len(self.table)}.")
        if len(self.labels) < 2:
            raise InputError(f"Only the class {self.labels[0]!r} occurs. List two or more in `labels`.")
        self.mode = one_of(mode, "mode", HIDDEN)
        two_classes = len(self.labels) == 2
        place = 0 if positive is None else self._place(positive, "positive")
        self.positive = self.labels[place] if two_classes or positive is not None else None
        scale = 1 if effective_rows is None else number(effective_rows, "effective_rows") / self.table.sum()
        self.overall = overall_statistics(self.table * scale)
        by_class = class_statistics(self.table, None if prevalence is None else self._shares(prevalence))
        self.by_class: dict[str, float | np.ndarray] = {
            name: float(values[place]) if two_classes else values for name, values in by_class.items()
        }

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """Draw the counts.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, default=None
            Where to draw. By default, in a new figure.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that was drawn on.
        """
        from ..plots import plot_confusion_matrix

        return plot_confusion_matrix(self, ax)

    def _place(self, label: Label, name: str) -> int:
        if np.ndim(label) or python_value(label) not in self.labels:
            raise InputError(
                f"`{name}` has {label!r}, which is not among the classes {listed(self.labels)}."
                + suggestion(label, self.labels)
            )
        return self.labels.index(label)

    def _shares(self, prevalence: object) -> np.ndarray:
        if len(self.labels) == 2:
            wanted = "one number from 0 to 1, the share of the positive class"
            values = [prevalence, prevalence]  # only the positive class's statistics are kept
        else:
            wanted = f"a number from 0 to 1 for each of the classes {listed(self.labels)}, by name"
            named = prevalence.items() if hasattr(prevalence, "items") else []
            by_place = {self._place(label, "prevalence"): share for label, share in named}
            values = [by_place.get(place) for place in range(len(self.labels))]
        if not all(_is_share(python_value(value)) for value in values):
            raise InputError(f"`prevalence` must be {wanted}, not {prevalence!r}.")
        return np.array(values, dtype=float)

    def __repr__(self) -> str:
        names = list(map(label_text, self.labels))
        positive = label_text(self.positive)
        return confusion_text(self.table, names, self.overall, self.by_class, positive, self.mode)


def confusion_matrix(
    *positional: object,
    truth: "Vector | None" = None,
    predicted: "Vector | None" = None,
    positive: Label | None = None,
    prevalence: float | Mapping[Label, float] | None = None,
    mode: str = "sens_spec",
    labels: "Vector | None" = None,
) -> ConfusionMatrix:
    """Compare `predicted` labels with the `truth`, as caret does. Both must be given by name.

    Rows that lack a label are left out with a warning.

    Parameters
    ----------
    *positional : tuple
        Refused, since libraries disagree on the order of the next two.
    truth : array-like
        Each row's true label.
    predicted : array-like
        Each row's predicted label.
    positive : label, default=None
        The class that two classes' statistics are about. By default the first, as in caret.
    prevalence : float or dict, default=None
        Replaces the observed class shares in the predictive values: one number for two classes, else a dict
        by class.
    mode : {"sens_spec", "prec_recall", "everything"}, default="sens_spec"
        Chooses the statistics to print.
    labels : array-like, default=None
        The classes in order. By default, a categorical's levels, else the sorted values.

    Returns
    -------
    ConfusionMatrix
        The counts and their statistics.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.confusion_matrix(truth=["a", "a", "b"], predicted=["a", "b", "b"]).table.tolist()
    [[1, 0], [1, 1]]
    """
    require_keywords("confusion_matrix", positional, truth, predicted)
    given_labels = None if labels is None else distinct_labels(labels)
    table, classes = count_labels(truth, predicted, given_labels)
    if given_labels is not None:
        unlisted = [classes[code] for code in occurring_classes(table) if code >= len(given_labels)]
        if unlisted:
            raise InputError(f"`labels` lacks {listed(unlisted)}, which the rows hold. List every class.")
        table = table[: len(given_labels), : len(given_labels)]
        classes = given_labels
    return ConfusionMatrix(table, classes, positive=positive, prevalence=prevalence, mode=mode)


def _has_unlike_axes(table: object) -> bool:
    """Whether this is a pandas data frame whose rows and columns have different names."""
    is_pandas = hasattr(table, "iloc")
    return is_pandas and list(getattr(table, "index", ())) != list(getattr(table, "columns", ()))


def _is_share(value: object) -> bool:
    return (type(value) is int or type(value) is float) and 0 <= value <= 1


def _counts(table: object, must_be_whole: bool) -> np.ndarray:
    try:
        counts = np.asarray(table, dtype=float)
    except (TypeError, ValueError):
        raise InputError("`table` must be a square table of counts.") from None
    if counts.ndim != 2 or counts.shape[0] != counts.shape[1]:
        raise InputError(f"`table` must be a square table of counts, but has shape {counts.shape}.")
    are_whole = (counts == np.floor(counts)).all()
    if (must_be_whole and not are_whole) or (counts < 0).any() or not 0 < counts.sum() < 2**53:
        raise InputError("`table` must hold counts: whole numbers from 0 up, and not all 0.")
    return counts.astype(np.int64) if are_whole else counts
