"""Checking users' arrays, and bringing them to the form that engines take."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..arguments import number
from ..data.arrays import USUAL_REMEDIES, Remedies, numbers
from ..engines.protocol import Block
from ..errors import InputError
from ..network.initializers import Shape
from ..network.losses import BinaryCrossentropy, Loss, RegressionLoss, SparseCategoricalCrossentropy

if TYPE_CHECKING:
    from ..network.kinds import Network

NO_WEIGHTS = np.zeros(0, np.float32)
ROW_SUM_TOLERANCE = 0.01  # how far from 1 a row of one-hot labels may sum
_CLASS_WEIGHT_LIMIT = 1e30  # well within float32
_LARGEST_AMOUNT = 1e18  # float32 holds a sum of some squares of this
_REMEDIES_FOR_AMOUNTS = Remedies(
    "This `loss` takes amounts. For classes, use `to_categorical` and a cross-entropy.",
    "Correct it, or drop that row.",
)


def flat_rows(x: np.ndarray, shape: Shape, name: str) -> np.ndarray:
    if [size for size in x.shape[1:] if size != 1] != [size for size in shape if size != 1]:
        hint = " Give a single row as a table of one row." if x.shape == shape else ""
        raise InputError(
            f"The network takes rows of shape {shape}, but `{name}` has shape {x.shape}. "
            f"Check its columns, and the first layer's `input_shape`.{hint}"
        )
    return x.reshape(len(x), -1)


def _label_rows(y: object, name: str, remedies: Remedies = USUAL_REMEDIES) -> np.ndarray:
    labels = numbers(y, name, remedies)
    if labels.ndim > 2:
        raise InputError(f"`{name}` must have a row for each example, not shape {labels.shape}.")
    return labels.reshape(len(labels), -1)


def _checked_amounts(y: object, units: int, name: str) -> np.ndarray:
    amounts = _label_rows(y, name, _REMEDIES_FOR_AMOUNTS)
    if amounts.shape[1] != units:
        raise _wrong_width(name, amounts.shape[1], units, "Give the last layer one unit for each column.")
    advice = "Its square is too large to train on. Correct it, or give the targets in a larger unit."
    _refuse((amounts > _LARGEST_AMOUNT) | (amounts < -_LARGEST_AMOUNT), amounts, name, advice)
    return amounts


def checked_labels(y: object, units: int, loss: Loss, name: str) -> np.ndarray:
    if isinstance(loss, RegressionLoss):
        return _checked_amounts(y, units, name)
    labels = _label_rows(y, name)
    width = labels.shape[1]
    if isinstance(loss, SparseCategoricalCrossentropy):
        if width != 1:
            raise InputError(
                f'`{name}` has {width} columns. For one-hot labels use `loss` "categorical_crossentropy".'
            )
        _refuse(
            labels != np.floor(labels), labels, name, "Class codes are whole numbers. Was the label scaled?"
        )
        advice = f"The last layer has {units} units, so codes run from 0 to {units - 1}."
        _refuse((labels < 0) | (labels >= units), labels, name, f"{advice} If they start at 1, subtract 1.")
        return labels
    if width != units:
        raise _wrong_width(name, width, units, _width_cause(labels, units))
    _refuse(
        (labels < 0) | (labels > 1),
        labels,
        name,
        'Labels lie between 0 and 1. If they are 1 and 2, subtract 1. For amounts, use `loss` "mse".',
    )
    if not isinstance(loss, BinaryCrossentropy):
        sums = labels.sum(axis=1, keepdims=True)
        _refuse(
            abs(sums - 1) > ROW_SUM_TOLERANCE,
            sums,
            name,
            "That is the row's sum, which must be 1: one class a row.",
        )
    return labels


def _wrong_width(name: str, width: int, units: int, advice: str) -> InputError:
    return InputError(
        f"`{name}` has {_counted(width, 'column')}, but the last layer has {_counted(units, 'unit')}. "
        + advice
    )


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _width_cause(labels: np.ndarray, units: int) -> str:
    if labels.shape[1] == 1:
        return 'Pass it through `to_categorical`, or use `loss` "sparse_categorical_crossentropy".'
    if labels.shape[1] < units:
        return (
            "`to_categorical` counts classes from the data at hand, and these rows may lack one: "
            f"give it `num_classes` {units}."
        )
    if not labels[:, 0].any():
        return (
            "Its first column is empty, so the codes seem to start at 1: subtract 1 before `to_categorical`."
        )
    return "Give the last layer one unit for each class."


def _refuse(wrong: np.ndarray, values: np.ndarray, name: str, advice: str) -> None:
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise InputError(f"`{name}` has {values[row, column]:g} in row {row + 1} (counting from 1). {advice}")


def checked_weights(sample_weight: object, count: int) -> np.ndarray:
    if sample_weight is None:
        return NO_WEIGHTS
    weights = numbers(sample_weight, "sample_weight")
    if weights.shape != (count,):
        raise InputError(
            f"`sample_weight` needs one number for each of {count} rows, not shape {weights.shape}."
        )
    _refuse(weights[:, None] < 0, weights[:, None], "sample_weight", "Weights can't be negative.")
    if not weights.any():
        raise InputError("Every `sample_weight` is zero. At least one weight must be above zero.")
    return weights


def as_examples(
    x: np.ndarray,
    y: object,
    sample_weight: object,
    network: "Network",
    loss: Loss,
    names: tuple[str, str] = ("x", "y"),
) -> Block:
    x_name, y_name = names
    x = flat_rows(x, network.input_shape, x_name)
    labels = checked_labels(y, network.units, loss, y_name)
    if len(x) != len(labels):
        raise InputError(f"`{x_name}` has {len(x)} rows but {len(labels)} labels. Give one for each row.")
    return Block(x, labels, checked_weights(sample_weight, len(x)), np.arange(len(x)))


def class_codes(labels: np.ndarray) -> np.ndarray:
    return labels.argmax(axis=1) if labels.shape[1] > 1 else np.rint(labels[:, 0]).astype(np.intp)


def with_class_weight(examples: Block, class_weight: object, loss: Loss, classes: int) -> Block:
    if isinstance(loss, RegressionLoss):
        raise InputError(
            f'`class_weight` is for classes, but `loss` "{loss.name}" is for amounts. Use `sample_weight`.'
        )
    if not isinstance(class_weight, Mapping):
        raise InputError("`class_weight` must map class codes to weights.")
    factors = np.ones(classes, np.float32)
    by_name = {str(code): code for code in range(classes)}
    for code, weight in class_weight.items():
        key = str(code).removesuffix(".0")
        if key not in by_name:
            raise InputError(f"`class_weight` names class {code!r}, but codes run from 0 to {classes - 1}.")
        factors[by_name[key]] = number(weight, "class_weight", below=_CLASS_WEIGHT_LIMIT)
    weights = factors[class_codes(examples.labels)]
    if len(examples.weights):
        weights *= examples.weights
    if not weights[examples.rows].any():
        raise InputError("`class_weight` leaves every row with a weight of zero. Raise at least one.")
    return examples._replace(weights=weights)
