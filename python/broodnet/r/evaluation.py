"""Confusion statistics, with answers that R can hold as plain data."""

from typing import Any

import numpy as np

from ..aliases import State, Vector
from ..data.labels import label_text
from ..evaluation.class_report import ClassificationReport, classification_report
from ..evaluation.confusion import ConfusionMatrix, confusion_matrix


def confusion_of_labels(
    positive: str | None, prevalence: object, mode: str, truth: Vector, predicted: Vector
) -> State:
    # R names every class by text, also where the labels are numbers.
    counted = confusion_matrix(truth=truth, predicted=predicted)
    names = list(map(label_text, counted.labels))
    return confusion_of_table(counted.table, names, positive=positive, prevalence=prevalence, mode=mode)


def confusion_of_table(table: np.ndarray, labels: list[str], **options: Any) -> State:
    return confusion_fields(ConfusionMatrix(table, labels, **options))


def confusion_fields(confusion: ConfusionMatrix) -> State:
    return {
        "labels": list(map(label_text, confusion.labels)),
        "positive": None if confusion.positive is None else label_text(confusion.positive),
        "table": confusion.table,
        "overall": confusion.overall,
        "by_class": confusion.by_class,
        "mode": confusion.mode,
        "effective_rows": confusion.effective_rows,
    }


def confusion_text(table: np.ndarray, labels: list[str], **options: Any) -> str:
    return repr(ConfusionMatrix(table, labels, **options))


def report_of_labels(**arguments: Any) -> State:
    return report_fields(classification_report(**arguments))


def report_fields(report: ClassificationReport) -> State:
    return {"text": str.__str__(report), "scores": report.to_dict()}
