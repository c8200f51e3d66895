"""Running a command: results go to standard output, all else to standard error, and no traceback."""

import gc
import io
import os
import signal
import sys
import warnings
from contextlib import suppress
from importlib import import_module

from ..errors import BroodnetError, BroodnetWarning
from ..messages import listening
from .parser import parse
from .wording import respelled

# The exit codes that a shell gives a program that a signal ended.
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143


def program() -> None:
    """The command as a process of its own, in which collecting the imports' garbage is wasted time."""
    gc.set_threshold(100_000)
    code = main()
    gc.freeze()
    sys.exit(code)


def main(argv: list[str] | None = None) -> int:
    """Run the command and return its exit code: 0, 1 for a problem, or 2 for wrong usage."""
    earlier = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))  # So that drafts are removed.
    try:
        _run(argv)
    except KeyboardInterrupt:
        _say("Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except Exception as error:
        if os.environ.get("BROODNET_DEBUG"):
            raise
        _drop_output()
        _say(f"broodnet: error: {_explained(error)}")
        return 1
    finally:
        signal.signal(signal.SIGTERM, earlier)
    return 0


def _run(argv: list[str] | None) -> None:
    arguments = parse(argv)
    said = set()
    _prepare_output()

    def say_once(message: str) -> None:
        if message not in said:
            said.add(message)
            _say(respelled(message))

    def show_warning(message: object, *_: object, **__: object) -> None:
        say_once(f"broodnet: warning: {message}")

    with warnings.catch_warnings(), listening((lambda _: None) if arguments.quiet else say_once):
        warnings.simplefilter("always", BroodnetWarning)
        warnings.showwarning = show_warning
        import_module(f".{arguments.command}", __package__).run(arguments)
        sys.stdout.flush()


def _prepare_output() -> None:
    if not isinstance(stream := sys.stdout, io.TextIOWrapper):
        return
    # Under PYTHONUNBUFFERED, a write that only partly fits on the disk would pass unnoticed.
    if isinstance(stream.buffer, io.RawIOBase):
        stream = sys.stdout = io.TextIOWrapper(open(stream.fileno(), "wb", closefd=False))  # noqa: SIM115
    stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def _explained(error: Exception) -> str:
    if isinstance(error, BroodnetError):
        return respelled(str(error))
    if isinstance(error, MemoryError):
        return "Out of memory. Close other programs, or use fewer rows or columns."
    if isinstance(error, OSError):
        return f"Can't finish reading or writing: {error.strerror or error}."
    return (
        f"This is a fault in broodnet: {type(error).__name__}: {error}\n"
        "Set BROODNET_DEBUG=1 to see where, and please report it."
    )


def _say(message: str) -> None:
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


def _drop_output() -> None:
    """If standard output is broken, keep Python from failing on it again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
