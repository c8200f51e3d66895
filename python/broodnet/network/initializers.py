"""Keras' ways to draw initial weights, by their Keras names."""

import math
from collections.abc import Callable

import numpy as np

Shape = tuple[int, ...]
Initializer = Callable[[Shape, np.random.Generator], np.ndarray]

# The standard deviation of a unit normal that is cut off at two.
_TRUNCATED_SPREAD = 0.87962566103423978
# Keras' scale for the initializers that ignore the layer's size.
_FIXED_SPREAD = 0.05


def _truncated_normal(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    values = rng.standard_normal(shape, np.float32)
    outside = np.abs(values) > 2
    while outside.any():
        values[outside] = rng.standard_normal(outside.sum(), np.float32)
        outside = np.abs(values) > 2
    return values


def _uniform(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    return 2 * rng.random(shape, np.float32) - 1


def _by_variance(variance: Callable[[int, int], float], normal: bool) -> Initializer:
    def draw(shape: Shape, rng: np.random.Generator) -> np.ndarray:
        spread = math.sqrt(variance(shape[0], shape[-1]))
        if normal:
            return _truncated_normal(shape, rng) * (spread / _TRUNCATED_SPREAD)
        return _uniform(shape, rng) * (spread * math.sqrt(3))

    return draw


_VARIANCES: dict[str, Callable[[int, int], float]] = {
    "glorot": lambda fan_in, fan_out: 2 / (fan_in + fan_out),
    "he": lambda fan_in, _: 2 / fan_in,
    "lecun": lambda fan_in, _: 1 / fan_in,
}

INITIALIZERS: dict[str, Initializer] = {
    **{
        f"{author}_{form}": _by_variance(variance, form == "normal")
        for author, variance in _VARIANCES.items()
        for form in ("uniform", "normal")
    },
    "random_uniform": lambda shape, rng: _FIXED_SPREAD * _uniform(shape, rng),
    "random_normal": lambda shape, rng: _FIXED_SPREAD * rng.standard_normal(shape, np.float32),
    "truncated_normal": lambda shape, rng: _FIXED_SPREAD * _truncated_normal(shape, rng),
    "zeros": lambda shape, _: np.zeros(shape, np.float32),
    "ones": lambda shape, _: np.ones(shape, np.float32),
}
INITIALIZERS["uniform"] = INITIALIZERS["random_uniform"]
INITIALIZERS["normal"] = INITIALIZERS["random_normal"]
