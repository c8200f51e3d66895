"""Notes for the user that are neither results nor warnings, and the wording that messages share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import NamedTuple

from .errors import warn

_LONGEST_QUOTE = 60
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


class Message(NamedTuple):
    """A note or a warning that waits, as it must on a worker that nobody hears."""

    text: str
    is_warning: bool = False

    def send(self) -> None:
        (warn if self.is_warning else note)(self.text)


def listed(values: Iterable[object], most: int = 5) -> str:
    """The first few values, quoted for a message."""
    first = list(islice(values, most + 1))
    shown = ", ".join(map(_quoted, first[:most]))
    return f"{shown} and more" if len(first) > most else shown


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def _quoted(value: object) -> str:
    is_numpy_scalar = getattr(value, "ndim", None) == 0 and hasattr(value, "item")
    text = repr(value.item() if is_numpy_scalar else value)  # type: ignore[attr-defined]
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
