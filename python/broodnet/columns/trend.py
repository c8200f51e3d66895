"""Numbers on which a numeric target depends in a straight line, so that the line can go on past them."""

from dataclasses import replace

import numpy as np

from ..data.sampling import some_rows
from .number import Number
from .scaling import unsquashed
from .schema import Schema

_MOST_ROWS, _MOST_NUMBERS, _MOST_LEVELS, _ROWS_FOR_A_TERM = 5000, 16, 24, 3
_FEWEST_VALUES = 4
_KNOTS = (0.1, 0.5, 0.9)
_STRONG_SLOPE = 6  # In standard errors.
# A line is straight if no bend is more than so many standard errors, or this share of its slope.
_CHANCE_BEND, _SLIGHT_BEND = 3, 0.1
_LARGEST_BEND, _MIDDLE = 0.6, 2  # Beyond that share at the middle, the rows can't show that it is straight.


def with_trend(schema: Schema, of_matrix: Schema, matrix: np.ndarray, amounts: np.ndarray) -> Schema:
    """The schema with a `slope` on each straight number, by a regression on broken lines in all numbers."""
    rows = some_rows(len(matrix), _MOST_ROWS)
    numbers = {}
    is_usable = np.ones(len(rows), bool)
    for name, places in of_matrix.places().items():
        column = schema.columns[name]
        if isinstance(column, Number) and column.scale:
            numbers[name] = unsquashed(matrix[rows, places[0]])
            if column.scale.most > column.scale.least:
                is_usable &= ~column.is_beyond_reach(
                    numbers[name] * column.scale.spread + column.scale.centre
                )
    if is_usable.mean() > 0.5:
        rows = rows[is_usable]
        numbers = {name: values[is_usable] for name, values in numbers.items()}
    amounts = amounts[rows] - amounts[rows].mean()
    count = min(_MOST_NUMBERS, len(rows) // (_ROWS_FOR_A_TERM * (1 + len(_KNOTS))))
    closest = sorted(numbers, key=lambda name: (-_closeness(numbers[name], amounts), name))[:count]
    if not closest:
        return schema
    lines = np.array([_broken_line(numbers[name]) for name in closest])
    levels = _common_levels(of_matrix, matrix[rows])[: len(rows) // _ROWS_FOR_A_TERM // 2]

    def regress(is_kept: np.ndarray) -> np.ndarray:
        """The coefficients of the lines' terms, and their standard errors."""
        found = np.zeros((2, *is_kept.shape))
        terms = np.vstack([lines[is_kept], *levels])
        found[:, is_kept] = np.array(_least_squares(terms, amounts))[:, : is_kept.sum()]
        return found

    slopes, errors = regress(np.ones(lines.shape[:2], bool))
    sizes = np.abs(slopes)
    is_straight = (sizes[:, 1:] <= np.maximum(_CHANCE_BEND * errors[:, 1:], _SLIGHT_BEND * sizes[:, :1])).all(
        axis=1
    )
    is_straight &= sizes[:, _MIDDLE] <= _LARGEST_BEND * sizes[:, 0]
    is_straight &= [len(np.unique(numbers[name])) >= _FEWEST_VALUES for name in closest]
    if not is_straight.any():
        return schema
    # The slopes once more, without their own bends.
    is_kept = np.ones(slopes.shape, bool)
    is_kept[is_straight, 1:] = False
    slopes, errors = regress(is_kept)[..., 0]
    is_straight &= np.abs(slopes) > _STRONG_SLOPE * errors
    straight = [(schema.columns[closest[at]], float(slopes[at])) for at in np.flatnonzero(is_straight)]
    return schema.with_columns([replace(x, slope=slope) for x, slope in straight if isinstance(x, Number)])


def _common_levels(schema: Schema, matrix: np.ndarray) -> list[np.ndarray]:
    """A flag for each of the categories' commonest levels, so that their effects are not taken for noise."""
    codes = [(place, each.levels) for place, each in enumerate(schema.inputs) if each.kind == "code"]
    pairs = [(place, level) for level in range(_MOST_LEVELS) for place, count in codes if level < count - 1]
    return [matrix[:, place] == level for place, level in pairs[:_MOST_LEVELS]]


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
