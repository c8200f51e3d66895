"""`Encoding` and `Crosses` in ONNX's operators.

Within both, the examples lie along the last axis, so that picking an input moves a whole row.
"""

from functools import reduce

import numpy as np

from ..network.crosses import CUT_FIELDS, Crosses
from ..network.encoding import Encoding
from .graph import Value, joined


def encoded(x: Value, layer: Encoding, weights: np.ndarray) -> Value:
    """Outputs with equally many terms are summed together, so nothing is padded."""
    columns = x.transposed()
    terms = layer.terms
    starts = layer.weight_starts()
    (width,) = layer.output_shape(())
    parts = []
    for is_chosen, values_of in ((terms["levels"] == 0, _ramps), (terms["levels"] > 0, _look_ups)):
        chosen = np.flatnonzero(is_chosen)
        if not len(chosen):
            continue
        counts = np.bincount(terms["target"][chosen], minlength=width)
        sums = []
        for count in np.unique(counts).tolist():
            if count == 0:
                sums.append(columns.take(np.array([0])).zeros_like(np.float32))
                continue
            group = chosen[counts[terms["target"][chosen]] == count].reshape(-1, count, 1)
            inputs = columns.take(terms["source"][group[..., 0]])
            sums.append(values_of(inputs, terms[group], starts[group], weights).sum(axis=1))
        # The outputs that have no such term share the one row of zeros.
        ranks = counts.argsort(kind="stable").argsort()
        n_repeated = max(0, int(np.count_nonzero(counts == 0)) - 1)
        parts.append(joined(sums).take(np.maximum(ranks - n_repeated, 0)))
    return reduce(Value.__add__, parts).transposed()


def _ramps(x: Value, terms: np.ndarray, starts: np.ndarray, weights: np.ndarray) -> Value:
    return ((x - terms["origin"]) * terms["slope"]).clip(terms["low"], terms["high"]) * weights[starts]


def _look_ups(x: Value, terms: np.ndarray, starts: np.ndarray, weights: np.ndarray) -> Value:
    level = x - terms["origin"]
    is_unknown = (level <= -1) | (level >= terms["levels"])
    places = (level.cast(np.int64) + starts).unless(is_unknown, len(weights))
    return x.alike(np.append(weights, 0)).take(places)


def crossed(x: Value, layer: Crosses, table: np.ndarray, cuts: np.ndarray) -> Value:
    by_field = np.moveaxis(cuts.reshape(layer.count, layer.depth, len(CUT_FIELDS), 1), 2, 0)
    source, low, high, step, slope = by_field
    inputs = x.transposed().take(source[..., 0])
    is_inside = (inputs > low) & (inputs < high)
    sums = (is_inside.cast(np.float32) * (inputs * slope + step if slope.any() else step)).sum(axis=1)
    cells = sums.cast(np.int32).apply("Mod", layer.cells) + np.arange(layer.count)[:, None] * layer.cells
    by_cell = table.reshape(layer.count, layer.units, layer.cells).swapaxes(1, 2).reshape(-1, layer.units)
    return x.alike(by_cell).take(cells).sum(axis=0)
