"""Notes for the user that are neither results nor warnings, and the wording that messages share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any

_listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


def note(message: str) -> None:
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


def listed(values: Iterable[Any], most: int = 5) -> str:
    """The first few values, quoted for a message."""
    first = [each.item() if getattr(each, "ndim", None) == 0 else each for each in islice(values, most + 1)]
    shown = [text if len(text) <= 60 else text[:57] + "..." for text in map(repr, first[:most])]
    return ", ".join(shown) + (" and more" if len(first) > most else "")
