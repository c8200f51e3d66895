"""Where randomness comes from when a call has no seed of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from .arguments import whole_number

_source: np.random.Generator | None = None
_host: ContextVar[Callable[[], int | None] | None] = ContextVar("host", default=None)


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
    host = _host.get()
    if host is not None and (drawn := host()) is not None:
        return drawn
    return int(np.random.randint(2**31 - 1) if _source is None else _source.integers(2**31 - 1))


@contextmanager
def asking(host: Callable[[], int | None]) -> Iterator[None]:
    """Ask `host` first for each new seed, so that R's `set.seed` works. It may decline with None."""
    token = _host.set(host)
    try:
        yield
    finally:
        _host.reset(token)
