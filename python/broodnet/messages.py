"""Notes for the user that are neither results nor warnings."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


def tell(message: str) -> None:
    """Write one note to standard error, or hand it to whoever listens."""
    listener = _listener.get()
    if listener is None:
        print(message, file=sys.stderr, flush=True)
    else:
        listener(message)


@contextmanager
def listening(listener: Callable[[str], object]) -> Iterator[None]:
    """Send notes to `listener` for a while, as R does to turn them into its own messages."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
