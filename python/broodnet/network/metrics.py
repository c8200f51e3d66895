"""Keras' names for accuracy, the one metric that the engines count."""

from collections.abc import Sequence

from ..arguments import one_of
from ..errors import InputError

ACCURACIES = ("accuracy", "acc", "binary_accuracy", "categorical_accuracy", "sparse_categorical_accuracy")


def as_metrics(value: object) -> list[str]:
    if value is None:
        return []
    given = value if isinstance(value, list | tuple) else [value]
    names = [one_of(name, "metrics", ACCURACIES) for name in given]
    return list(dict.fromkeys("accuracy" if name == "acc" else name for name in names))


def check_metrics(names: Sequence[str], units: int) -> None:
    """Refuse a name that Keras would count in another way on this last layer."""
    unsuitable = "binary_accuracy" if units > 1 else "categorical_accuracy"
    if unsuitable in names:
        raise InputError(f'`metrics` does not suit a last layer of {units}. Use "accuracy".')
