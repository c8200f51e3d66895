"""From the user's columns to the schema's matrix.

Each step repeats the column kind's own in float64, and the result is rounded once. Crosses and trees
compare it with thresholds, where a difference in the last digit would show.
"""

import math

import numpy as np

from ..columns.category import Category
from ..columns.code import Code
from ..columns.date import PERIODS, Date
from ..columns.kind import ColumnKind
from ..columns.measure import Measure
from ..columns.number import Number
from ..columns.scaling import FAR, LIMIT, Scale
from ..columns.schema import Schema
from .categories import codes_of_numbers, codes_of_texts
from .dates import seconds_of
from .graph import Graph, Value, joined


def matrix_of(graph: Graph, schema: Schema) -> Value:
    by_place: dict[int, Value] = {}
    for name, places in schema.places().items():
        by_place.update(zip(places, _inputs_of(graph, schema.columns[name]), strict=True))
    rows = [by_place[place].with_axis(0) for place in range(len(by_place))]
    if scales := [each.scale for each in schema.inputs if each.scale]:
        rows[: len(scales)] = [_squashed(joined(rows[: len(scales)]), scales)]
    return joined(rows).cast(np.float32).transposed()


def _inputs_of(graph: Graph, column: ColumnKind) -> list[Value]:
    match column:
        case Number():
            return _of_number(_numbers(graph, column), column)
        case Date():
            seconds = seconds_of(graph, column)
            return _of_measure(seconds, column, _waves(seconds, column))
        case Code(number=Number() as number):
            numbers = _numbers(graph, number)
            return [*_of_number(numbers, number), codes_of_numbers(numbers, column)]
        case Category() | Code():
            return [codes_of_texts(graph.input(column.name, object, 'A category, or "".'), column)]
    raise TypeError(f"a column with the role {column.role} has no form in ONNX")


def _numbers(graph: Graph, column: Number) -> Value:
    unit = f"units of {column.seconds_per_unit:g} s" if column.seconds_per_unit else column.unit
    return graph.input(
        column.name, np.float64, f"A number of {unit}, or NaN." if unit else "A number, or NaN."
    )


def _of_number(numbers: Value, column: Number) -> list[Value]:
    values = numbers * column.seconds_per_unit if column.seconds_per_unit else numbers
    if not (column.slope and (scale := column.scale)):
        return _of_measure(values, column, [])
    low, high = column.reach
    within = values.unless((values < low) | (values > high), values.clip(scale.least, scale.most))
    trend = (within - scale.centre).unless(values.is_nan(), 0) * (column.slope / scale.spread)
    return _of_measure(values, column, [trend])


def _waves(seconds: Value, column: Date) -> list[Value]:
    waves = []
    for period in map(PERIODS.__getitem__, column.cycles):
        rest = seconds.apply("Mod", period, fmod=1)
        angle = rest.unless(rest < 0, rest + period) * (2 * math.pi / period)
        waves += [angle.apply(wave).unless(angle.is_nan(), 0) for wave in ("Sin", "Cos")]
    return waves


def _of_measure(values: Value, column: Measure, derived: list[Value]) -> list[Value]:
    own = [values] if column.scale else []
    flag = [values.is_nan().cast(np.float64)] if column.missing else []
    return [*own, *derived, *flag]


def _squashed(rows: Value, scales: list[Scale]) -> Value:
    centres = np.array([[scale.centre] for scale in scales])
    spreads = np.array([[scale.spread] for scale in scales])
    scaled = (rows - centres) / spreads
    scaled = scaled.unless(scaled.is_nan(), 0).clip(-FAR, FAR)
    return scaled / (scaled * scaled * (1 / LIMIT**2) + 1).apply("Sqrt")
