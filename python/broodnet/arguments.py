"""Checks on scalar arguments. Each returns the built-in Python value or raises an error that names it."""

import difflib
import math
from collections.abc import Collection, Iterable
from numbers import Real
from typing import TypeGuard

from .errors import InputError

_LEAST_LIKENESS = 0.7  # of a name that is worth suggesting


def _is_finite_number(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def whole_number(value: object, name: str, least: int = 1, most: float = math.inf) -> int:
    """Accept 5 and 5.0, since R sends doubles."""
    if not (_is_finite_number(value) and value == int(value) and least <= value <= most):
        bounds = f"of at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
        raise InputError(f"`{name}` must be a whole number {bounds}, not {value!r}.")
    return int(value)


def number(value: object, name: str, least: float = 0, below: float = math.inf) -> float:
    """Accept a finite number with least <= value < below."""
    if not (_is_finite_number(value) and least <= value < below):
        bounds = f"at least {least}" if below == math.inf else f"at least {least} and below {below}"
        raise InputError(f"`{name}` must be a number that is {bounds}, not {value!r}.")
    return float(value)


def flag(value: object, name: str) -> bool:
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise InputError(f"`{name}` must be true or false, not {value!r}.")
    return bool(value)


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    if not (isinstance(value, str) and value in choices):
        listed = ", ".join(f'"{choice}"' for choice in choices)
        raise InputError(f"`{name}` must be one of {listed}, not {value!r}.")
    return value


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the closest known name, with a leading space; or nothing."""
    by_folded = {str(each).casefold(): each for each in known}
    close = difflib.get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=_LEAST_LIKENESS)
    return f" Did you mean {by_folded[close[0]]!r}?" if close else ""
