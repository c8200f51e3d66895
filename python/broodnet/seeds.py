"""Where randomness comes from when a call has no seed of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from .arguments import whole_number

MAX_SEED = 2**32 - 1
# A seed that broodnet draws lies below this, so that it fits R's integers.
DRAWN_SEEDS = 2**31 - 1

_source: np.random.Generator | None = None
_host: ContextVar[Callable[[], int | None] | None] = ContextVar("host", default=None)


def set_random_seed(seed: int) -> None:
    """Make every later split, initial weight, row order and dropout mask repeatable.

    Like Keras' function of the same name, it also seeds `random` and NumPy's global generator.

    Parameters
    ----------
    seed : int
        From 0 to 2**32 - 1.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.set_random_seed(1)
    >>> first = bn.split_data(range(8), stratify=False)
    >>> bn.set_random_seed(1)
    >>> bn.split_data(range(8), stratify=False) == first
    True
    """
    import random

    global _source
    seed = whole_number(seed, "seed", 0, MAX_SEED)
    _source = np.random.default_rng(seed)
    random.seed(seed)
    np.random.seed(seed)


def resolve_seed(seed: object = None, name: str = "random_state") -> int:
    """The seed given, or else a new one: from `set_random_seed` if it was called, else from NumPy's own."""
    if isinstance(seed, np.random.RandomState):
        return int(seed.randint(DRAWN_SEEDS))
    if seed is not None:
        return whole_number(seed, name, 0, MAX_SEED)
    host = _host.get()
    drawn = None if host is None else host()
    if drawn is not None:
        return drawn
    return int(np.random.randint(DRAWN_SEEDS) if _source is None else _source.integers(DRAWN_SEEDS))


@contextmanager
def asking(host: Callable[[], int | None]) -> Iterator[None]:
    """Ask `host` first for each new seed, so that R's `set.seed` works. It may decline with None."""
    token = _host.set(host)
    try:
        yield
    finally:
        _host.reset(token)
