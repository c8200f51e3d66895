"""Numbers on which a numeric target depends in a straight line, so that the line can go on past them."""

from dataclasses import replace

import numpy as np

from ..data.sampling import some_rows
from .number import Number
from .scaling import unsquashed
from .schema import Schema

_MOST_ROWS, _MOST_NUMBERS, _ROWS_FOR_A_TERM = 5000, 16, 8
_FEWEST_VALUES = 10
_KNOTS = (0.1, 0.5, 0.9)
_STRONG_SLOPE = 6  # In standard errors.
# A line is straight if no bend is more than so many standard errors, or this share of its slope.
_CHANCE_BEND, _SLIGHT_BEND = 3, 0.1
_LARGEST_BEND = 0.6  # Beyond that share, the rows can't show that it is straight.


def with_trend(schema: Schema, of_matrix: Schema, matrix: np.ndarray, amounts: np.ndarray) -> Schema:
    """The schema with a `slope` on each straight number, by a regression on broken lines in all numbers."""
    rows = some_rows(len(matrix), _MOST_ROWS)
    amounts = amounts[rows] - amounts[rows].mean()
    numbers = {}
    for name, places in of_matrix.places().items():
        column = schema.columns[name]
        if isinstance(column, Number) and column.scale:
            numbers[name] = unsquashed(matrix[rows, places[0]])
    count = min(_MOST_NUMBERS, len(rows) // (_ROWS_FOR_A_TERM * (1 + len(_KNOTS))))
    closest = sorted(numbers, key=lambda name: (-_closeness(numbers[name], amounts), name))[:count]
    names = [name for name in closest if len(np.unique(numbers[name])) >= _FEWEST_VALUES]
    if not names:
        return schema
    terms = np.array([term for name in names for term in _broken_line(numbers[name])])
    slopes, errors = (each.reshape(len(names), -1) for each in _least_squares(terms, amounts))

    is_strong = np.abs(slopes[:, 0]) > _STRONG_SLOPE * errors[:, 0]
    sizes = np.abs(slopes[:, :1])
    allowed = np.clip(_CHANCE_BEND * errors[:, 1:], _SLIGHT_BEND * sizes, _LARGEST_BEND * sizes)
    is_straight = is_strong & (np.abs(slopes[:, 1:]) <= allowed).all(axis=1)
    if not is_straight.any():
        return schema
    # The slopes once more, without their own bends.
    is_kept = np.ones(slopes.shape, bool)
    is_kept[is_straight, 1:] = False
    slopes[is_kept] = _least_squares(terms[is_kept.ravel()], amounts)[0]
    straight = [(schema.columns[names[at]], float(slopes[at, 0])) for at in np.flatnonzero(is_straight)]
    return schema.with_columns([replace(x, slope=slope) for x, slope in straight if isinstance(x, Number)])


def _closeness(values: np.ndarray, amounts: np.ndarray) -> float:
    return float(abs((values * amounts).sum()) / (values.std() or np.inf))


def _broken_line(values: np.ndarray) -> list[np.ndarray]:
    """The line, and how its slope changes in each tail and at the middle."""
    low, middle, high = np.quantile(values, _KNOTS)
    return [values, np.minimum(values - low, 0), np.abs(values - middle) / 2, np.maximum(values - high, 0)]


def _least_squares(terms: np.ndarray, amounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients and their standard errors. `einsum` keeps BLAS and its threads out of it."""
    terms = terms - terms.mean(axis=1, keepdims=True)
    products = np.einsum("ir,jr->ij", terms, terms)
    inverse = np.linalg.inv(products + np.diag(1e-9 * products.diagonal() + 1e-9))
    coefficients = np.einsum("ij,j->i", inverse, np.einsum("ir,r->i", terms, amounts))
    noise = ((amounts - np.einsum("i,ir->r", coefficients, terms)) ** 2).sum() / (len(amounts) - len(terms))
    return coefficients, np.sqrt(noise * np.abs(inverse.diagonal()))
