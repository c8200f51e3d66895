"""The straight part of a numeric target. Members with a linear output learn only what it leaves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..columns.kind import Input
from ..data.matrix import Matrix, column_of
from ..network.dense import DenseNetwork
from ..network.encoding import TERM, Encoding
from ..network.layers import Dense

_NO_BOUND = 1e9


class Trend(NamedTuple):
    network: DenseNetwork
    weights: list[np.ndarray]
    outputs: np.ndarray  # For the training rows, with a mean of 0.


def trend_of(x: Matrix, inputs: Sequence[Input]) -> Trend | None:
    places = [place for place, each in enumerate(inputs) if each.kind == "trend"]
    if not places:
        return None
    terms = np.array([(0, place, 0, 0, 1, -_NO_BOUND, _NO_BOUND) for place in places], TERM)
    outputs = np.sum([column_of(x, place) for place in places], axis=0)[:, None]
    mean = outputs.mean(axis=0)
    weights = [np.ones(len(places), np.float32), np.ones((1, 1), np.float32), -mean]
    return Trend(DenseNetwork((len(inputs),), [Encoding(terms), Dense(1)]), weights, outputs - mean)
