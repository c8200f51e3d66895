"""A confusion matrix in the layout that caret's users know."""

from collections.abc import Mapping

import numpy as np

from .counting import count_text
from .r_format import format_matrix, format_numbers, format_p_values, pad_right, width

# The statistics that each mode leaves out of the print.
HIDDEN = {
    "sens_spec": {"Precision", "Recall", "F1"},
    "prec_recall": {"Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"},
    "everything": set(),
}
_GAP = ("", "")


def confusion_text(
    table: np.ndarray,
    names: list[str],
    overall: dict[str, float],
    by_class: Mapping[str, float | np.ndarray],
    positive: str,
    mode: str,
) -> str:
    shown = {name: value for name, value in by_class.items() if name not in HIDDEN[mode]}
    lines = ["Confusion Matrix and Statistics", "", *_counts(table, names)]
    statistics = np.array(list(shown.values()))
    if len(names) == 2:
        rates = zip(shown, format_numbers(statistics.tolist()), strict=True)
        lines += _listing([*_overall(overall), _GAP, *rates, _GAP, ("'Positive' Class", positive), _GAP])
    else:
        columns = [
            [f"Class: {name}", *format_numbers(statistics[:, code])] for code, name in enumerate(names)
        ]
        lines += ["", "Overall Statistics", *_listing(_overall(overall))]
        lines += ["", "Statistics by Class:", "", *format_matrix(["", *shown], columns)]
    return "\n".join(lines)


def _counts(table: np.ndarray, names: list[str]) -> list[str]:
    texts = [list(map(count_text, counts)) for counts in table.T.tolist()]
    digits = max(len(text) for column in texts for text in column)
    indent = " " * max(2, len("Prediction") - max(map(width, names)))
    columns = [
        [name, *(text.rjust(digits) for text in column)] for name, column in zip(names, texts, strict=True)
    ]
    return format_matrix(["Prediction", *(indent + name for name in names)], columns, above="Reference")


def _overall(overall: dict[str, float]) -> list[tuple[str, str]]:
    def rounded(name: str) -> str:
        return format_numbers([round(overall[name], 4)], digits=15)[0]

    against_majority, symmetry = format_p_values([overall["AccuracyPValue"], overall["McnemarPValue"]])
    return [
        _GAP,
        ("Accuracy", rounded("Accuracy")),
        ("95% CI", f"({rounded('AccuracyLower')}, {rounded('AccuracyUpper')})"),
        ("No Information Rate", rounded("AccuracyNull")),
        ("P-Value [Acc > NIR]", against_majority),
        _GAP,
        ("Kappa", rounded("Kappa")),
        _GAP,
        ("Mcnemar's Test P-Value", symmetry),
    ]


def _listing(entries: list[tuple[str, str]]) -> list[str]:
    left, right = (max(map(width, side)) for side in zip(*entries, strict=True))
    return [f" {name:>{left}} {':' if name else ' '} {pad_right(value, right)}" for name, value in entries]
