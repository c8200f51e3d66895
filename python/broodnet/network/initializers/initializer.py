"""What every initialiser has, and the draws that they scale."""

from dataclasses import dataclass

import numpy as np

from ...arguments import whole_number
from ...seeds import MAX_SEED, resolve_seed
from ..settings import Setting

Shape = tuple[int, ...]

_CUT_OFF = 2  # in standard deviations


@dataclass
class Initializer(Setting):
    def __post_init__(self) -> None:
        if (seed := self.options().get("seed")) is not None:
            self.seed: int | None = whole_number(seed, "seed", 0, MAX_SEED)
        self._check()

    def __call__(self, shape: Shape, rng: np.random.Generator | None = None) -> np.ndarray:
        """A seed of the initialiser's own comes before `rng`."""
        seed = self.options().get("seed")
        if seed is not None or rng is None:
            rng = np.random.default_rng(resolve_seed(seed, "seed"))
        return self._draw(tuple(shape), rng)

    def _check(self) -> None:
        """Check this kind's own options, and bring them to their standard form."""

    def _draw(self, shape: Shape, rng: np.random.Generator) -> np.ndarray:
        raise NotImplementedError


def truncated_normal(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    values = rng.standard_normal(shape, np.float32)
    outside = np.abs(values) > _CUT_OFF
    while outside.any():
        values[outside] = rng.standard_normal(outside.sum(), np.float32)
        outside = np.abs(values) > _CUT_OFF
    return values


def uniform(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    """From -1 to 1."""
    return 2 * rng.random(shape, np.float32) - 1
