"""A member that learns an effect for each cell of many random crosses of the inputs.

The closer two rows are, the more cells they share. So it finds sharp interactions that hidden layers blur.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...engines.protocol import Objective
from ...network.crosses import LARGEST_SUM, Crosses
from ...network.dense import DenseNetwork
from ...network.layers import Dense
from ...network.optimizers import Adagrad
from ...tasks.task import Head
from ..input_layer import NO_END, InputProfile
from ..recipe import Problem, Recipe

_FEWEST_ROWS, _MOST_CLASSES = 100, 200
_MOST_UNITS = 4  # More outputs than this are mixed from so many.
_ROWS_FOR_A_CELL, _FEWEST_CELLS, _MOST_WEIGHTS = 3, 32, 2**19
_STEPS_IN_AN_EPOCH, _LEAST_BATCH, _CELLS_FOR_A_BATCH_ROW = 24, 16, 2
_RELIANCE_POWER = 0.5  # An input is cut as often as its effect is large, not its variance.
_FEWEST_WHOLE_LEVELS = 9  # Smaller categories are cut one level at a time.
_WHOLE_SHARE = 0.5  # Of the crosses, those that tell all levels of a larger category apart.
_BAND_SHARE = 0.3  # Those that cut a number twice, around a band.
_FEWEST_RANGES, _MOST_RANGES, _RANGES_IN_ALL = 8, 1024, 200_000
_LARGEST_SLOPE = 255


@dataclass(frozen=True)
class Crossing:
    name: str
    count: int
    # The least and most cuts of a cross, as multiples of the halvings that would single out a row.
    depths: tuple[float, float] = (0.7, 3)
    epochs: int = 3
    rate: float = 24  # For all crosses together.
    damping: float = 0.3  # Where Adagrad's sum of a cell's squared errors starts.

    def recipe(self, problem: Problem, rng: np.random.Generator) -> Recipe | None:
        head = problem.head
        profile = problem.profile
        n_rows = problem.n_rows
        if (
            n_rows < _FEWEST_ROWS
            or head.units > _MOST_CLASSES
            or len(profile.usual) < 2
            or problem.is_additive
        ):
            return None
        units = min(head.units, _MOST_UNITS)
        cells = min(max(_FEWEST_CELLS, n_rows / _ROWS_FOR_A_CELL), _MOST_WEIGHTS / self.count / units)
        bits = [depth * math.log2(n_rows) for depth in self.depths]
        layer = Crosses(self.count, math.ceil(bits[1]), 2 ** int(math.log2(cells)), units)
        network = DenseNetwork((len(profile.inputs),), [layer, Dense(head.units, head.activation)])
        # Each step updates every cell, so a step takes many rows.
        batch = min(n_rows // _STEPS_IN_AN_EPOCH, layer.cells // _CELLS_FOR_A_BATCH_ROW)
        batch = _LEAST_BATCH * max(1, batch // _LEAST_BATCH)
        optimizer = Adagrad(self.rate / self.count, self.damping / batch**2, epsilon=1e-30)
        objective = Objective(head.loss, optimizer, rate_factors=(1, 0, 0, 0))
        draw = partial(_initial_weights, layer, head, _Cutter.of(profile, *bits))
        return Recipe(self.name, network, objective, draw, self.epochs, batch, is_guided=True)


@dataclass(frozen=True)
class _Cutter:
    """Draws cuts. Each array has a row for each input that may be cut."""

    places: np.ndarray
    lows: np.ndarray  # The ends of equally likely ranges of the input.
    highs: np.ndarray
    levels: np.ndarray  # 0 for a number.
    entropies: np.ndarray  # How many halvings all of a category's levels are worth.
    least_bits: float
    most_bits: float

    @classmethod
    def of(cls, profile: InputProfile, least_bits: float, most_bits: float) -> "_Cutter":
        places = profile.usual
        count = min(_MOST_RANGES, _RANGES_IN_ALL // len(places) + _FEWEST_RANGES)
        lows, highs = np.transpose([profile.ranges(place, count) for place in places], (1, 0, 2))
        levels = np.array([profile.inputs[place].levels for place in places])
        entropies = np.array([_entropy(profile.counts.get(place, np.ones(1))) for place in places])
        return cls(np.array(places), lows, highs, levels, entropies, least_bits, most_bits)

    def cuts(self, layer: Crosses, reliance: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
        shape = layer.count, layer.depth
        chances = np.ones(len(self.places)) if reliance is None else reliance[self.places] ** _RELIANCE_POWER
        inputs = rng.choice(len(chances), shape, p=chances / chances.sum())
        is_code = self.levels[inputs] > 0
        is_whole = (self.levels[inputs] >= _FEWEST_WHOLE_LEVELS) & (
            rng.random((layer.count, 1)) < _WHOLE_SHARE
        )
        is_band = rng.random((layer.count, 1)) < _BAND_SHARE

        one, other = rng.integers(self.lows.shape[1], size=(2, *shape))
        other = np.where(is_band & ~is_code, other, one)
        high = self.highs[inputs, np.maximum(one, other)]
        has_low = is_band | is_code | (high == NO_END)
        low = np.where(has_low, self.lows[inputs, np.minimum(one, other)], -NO_END)
        low[is_whole] = -NO_END
        high[is_whole] = NO_END

        worth = np.where(is_whole, self.entropies[inputs], 1)
        is_spare = worth.cumsum(axis=1) - worth / 2 > rng.uniform(
            self.least_bits, self.most_bits, (layer.count, 1)
        )
        is_spare[:, 0] = False
        low[is_spare] = high[is_spare] = 0

        codes = (self.levels[inputs] * (is_whole & ~is_spare)).sum(axis=1, keepdims=True)
        steepest = np.clip(LARGEST_SUM // 2 // np.maximum(codes, 1), 2, _LARGEST_SLOPE)
        slopes = is_whole * (rng.integers(steepest - 1, size=shape) | 1)
        steps = rng.integers(1, layer.cells, shape)
        return np.stack([self.places[inputs], low, high, steps, slopes], axis=-1).ravel()


CROSSES = Crossing("crosses", count=128)


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


def _initial_weights(
    layer: Crosses, head: Head, cutter: _Cutter, rng: np.random.Generator, reliance: np.ndarray | None = None
) -> list[np.ndarray]:
    mixing = np.eye(layer.units)
    if head.units > layer.units:
        mixing = rng.standard_normal((layer.units, head.units))
        mixing /= np.sqrt((mixing**2).sum(axis=0))
    table = np.zeros(layer.count * layer.cells * layer.units)
    return [
        array.astype(np.float32) for array in (table, cutter.cuts(layer, reliance, rng), mixing, head.bias)
    ]
