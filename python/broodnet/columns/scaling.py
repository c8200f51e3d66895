"""Bringing measurements to a common scale, and noticing when new ones are on another."""

import math
from typing import NamedTuple

import numpy as np

from ..aliases import State
from ..data.sampling import sample
from ..storage.checks import finite

FEWEST_SHARING = 3  # What fewer rows share could point to a person, and is not stored.
_QUANTILE_ROWS = 100_000
LIMIT = 3.0
HUGE = 1e300  # Differences of values within this can't overflow.
FAR = 1e9  # Beyond this many spreads, squashing gives the limit anyway.
_ROUNDING = 1e-12
FEWEST_FOR_SHIFT = 10
# New values are of another order of size if this share of them is this many times too large or small.
_ASTRAY_SHARE, _ASTRAY_FACTOR = 0.7, 3
# A new value is far at this many times training's reach; more in a long tail, or after few rows.
_FAR_FACTOR, _TAIL_SPREADS = 3, 4
_FEWEST_FOR_FAR, _ENOUGH_FOR_FAR = 20, 200


def squash(values: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Centre, scale and softly clip float64 values, in place. Missing gives 0; infinity gives the limit."""
    with np.errstate(over="ignore"):
        values -= centre
        values /= spread
    np.copyto(values, 0.0, where=np.isnan(values))
    values.clip(-FAR, FAR, out=values)
    damping = values * values
    damping *= 1 / LIMIT**2
    damping += 1
    values /= np.sqrt(damping, out=damping)
    return values


def unsquashed(values: np.ndarray) -> np.ndarray:
    """Back to centred and scaled values, as far as float32 has kept them."""
    values = values.astype(np.float64)
    return values / np.sqrt(np.maximum(1 - (values / LIMIT) ** 2, 1e-7))


def _quantile(ordered: np.ndarray, share: float) -> float:
    """Like np.quantile on sorted values, without its overhead."""
    index, weight = divmod(share * (len(ordered) - 1), 1)
    below, above = float(ordered[int(index)]), float(ordered[int(index) + (weight > 0)])
    return below + (above - below) * weight


def _shared_extremes(ordered: np.ndarray) -> tuple[float, float]:
    """The ends of sorted values if a few rows share them, and else points between two values further in."""
    outer = min(FEWEST_SHARING - 1, (len(ordered) - 1) // 2)
    inner = min(outer + 1, (len(ordered) - 1) // 2)

    def end(values: np.ndarray) -> float:
        is_shared = values[0] == values[outer]
        return float(values[0] if is_shared else values[outer] / 2 + values[inner] / 2)

    return end(ordered), end(ordered[::-1])


def _rounded(number: float) -> float:
    return float(f"{number:.1g}")


def _fence(reach: float, spread: float, n_values: int) -> float:
    """How far from the centre a value is far. As a power of two of spreads, it only hints at `reach`."""
    spreads = min(max(1.0, reach / spread), FAR)
    factor = _FAR_FACTOR * max(1, spreads / _TAIL_SPREADS) * max(1, math.sqrt(_ENOUGH_FOR_FAR / n_values))
    return min(HUGE, spread * 2.0 ** math.ceil(math.log2(factor * spreads)))


class Scale(NamedTuple):
    centre: float
    spread: float
    least: float  # As `_shared_extremes` gives them.
    most: float
    small: float  # Nine in ten values other than 0 have a size from `small` to `large`.
    large: float
    low: float = -HUGE  # New values beyond these draw a warning.
    high: float = HUGE

    @classmethod
    def learn(cls, values: np.ndarray) -> "Scale":
        """From float64 values without NaN."""
        lowest, highest = float(values.min()), float(values.max())
        if max(-lowest, highest) > HUGE:
            bounded = values[np.isfinite(values)].clip(-HUGE, HUGE)
            return cls.learn(bounded if len(bounded) else np.zeros(1))
        ordered = np.sort(sample(values, _QUANTILE_ROWS))
        centre = _quantile(ordered, 0.5)
        spread = _quantile(ordered, 0.75) - _quantile(ordered, 0.25)
        if spread <= abs(centre) * _ROUNDING:
            # Most values are one value: take the usual distance of the others from it.
            distances = np.abs(values - centre)
            distances = np.sort(distances[distances > abs(centre) * _ROUNDING])
            spread = _quantile(distances, 0.5) if len(distances) else (highest - lowest) or 1.0
            if len(distances) < FEWEST_SHARING:
                spread = _rounded(spread)
        scale = cls(centre, spread, *_shared_extremes(ordered), 0.0, HUGE)
        if len(values) >= _FEWEST_FOR_FAR:
            low = centre - _fence(centre - lowest, spread, len(values))
            scale = scale._replace(low=low, high=centre + _fence(highest - centre, spread, len(values)))
        sizes = np.sort(np.abs(ordered[ordered != 0]))
        if len(sizes) < FEWEST_FOR_SHIFT:
            return scale
        smallest, largest = _shared_extremes(sizes)
        return scale._replace(
            small=max(_quantile(sizes, 0.05), smallest), large=min(_quantile(sizes, 0.95), largest)
        )

    def is_unlike(self, values: np.ndarray) -> bool:
        """Whether most new values (without NaN) are far out of range, or of another order of size."""
        margin = self.spread / 2
        outside = np.count_nonzero((values < self.least - margin) | (values > self.most + margin))
        if len(values) >= FEWEST_FOR_SHIFT and outside > len(values) / 2:
            return True
        sizes = np.abs(values[values != 0])
        n_large = np.count_nonzero(sizes > self.large * _ASTRAY_FACTOR)
        n_small = np.count_nonzero(sizes < self.small / _ASTRAY_FACTOR)
        return len(sizes) >= FEWEST_FOR_SHIFT and int(max(n_large, n_small)) > _ASTRAY_SHARE * len(sizes)

    @classmethod
    def from_dict(cls, stored: State) -> "Scale":
        scale = cls(*(finite(stored[field]) for field in cls._fields))
        if scale.spread <= 0:
            raise ValueError("a column's spread is not above zero")
        return scale
