"""Checks on the values that come out of a model file."""

import math
from typing import Any, TypeVar

T = TypeVar("T")


def typed(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value


def texts(values: Any) -> list[str]:
    """A list of different strings."""
    if len({typed(each, str) for each in typed(values, list)}) < len(values):
        raise ValueError("a name is repeated")
    return values


def finite(value: Any) -> float:
    if not math.isfinite(typed(value, float)):
        raise ValueError("a number is not finite")
    return value
