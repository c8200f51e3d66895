"""Checks on the values that come out of a model file."""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ..aliases import State

T = TypeVar("T")


def typed(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value


def texts(values: object) -> list[str]:
    """A list of different strings."""
    items = [typed(each, str) for each in typed(values, list)]
    if len(set(items)) < len(items):
        raise ValueError("a name is repeated")
    return items


def finite(value: object) -> float:
    number = typed(value, float)
    if not math.isfinite(number):
        raise ValueError("a number is not finite")
    return number


def array(value: object, dtype: type, shape: tuple[int, ...]) -> np.ndarray:
    found = typed(value, np.ndarray)
    if found.dtype != dtype or found.shape != shape:
        raise ValueError("its parts disagree on the number of inputs, classes or rows")
    return found


def positive(value: object) -> float:
    if finite(value) <= 0:
        raise ValueError("a number is not above zero")
    return finite(value)


def optional(value: State | None, read: Callable[[State], T]) -> T | None:
    return None if value is None else read(value)
