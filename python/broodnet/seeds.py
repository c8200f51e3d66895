"""Where randomness comes from when a call has no seed of its own."""

from typing import Any

import numpy as np

from .arguments import whole_number

_source: np.random.Generator | None = None


def set_random_seed(seed: int) -> None:
    """Make every later split, initial weight, row order and dropout mask repeatable.

    Like Keras' function of the same name, it also seeds `random` and NumPy's global generator.
    """
    import random

    global _source
    seed = whole_number(seed, "seed", 0, 2**32 - 1)
    _source = np.random.default_rng(seed)
    random.seed(seed)
    np.random.seed(seed)


def resolve_seed(seed: Any = None, name: str = "random_state") -> int:
    """The seed given, or else a new one: from `set_random_seed` if it was called, else from NumPy's own."""
    if isinstance(seed, np.random.RandomState):
        return int(seed.randint(2**31 - 1))
    if seed is not None:
        return whole_number(seed, name, 0, 2**32 - 1)
    return int(np.random.randint(2**31 - 1) if _source is None else _source.integers(2**31 - 1))
