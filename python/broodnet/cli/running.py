"""Running a command: results go to standard output, all else to standard error, and no traceback."""

import errno
import gc
import io
import os
import signal
import stat
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from ..errors import BroodnetError, BroodnetWarning, InputError
from ..messages import listening
from . import standard_input
from .parser import parse
from .paths import with_wildcards_expanded
from .wording import respelled

# The exit codes that a shell gives a program that a signal ended.
_SIGNALLED = 128
_INTERRUPTED, _PIPE_CLOSED = 130, 141
# A request to end, a closed terminal, and Windows' Ctrl-Break.
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
_TABLE_ARGUMENTS = "tables", "test", "data"


def program() -> None:
    """The command as a process of its own, in which collecting the imports' garbage is wasted time."""
    gc.set_threshold(100_000)
    code = main()
    gc.freeze()
    sys.exit(code)


def main(argv: list[str] | None = None) -> int:
    """Run the command and return its exit code: 0, 1 for a problem, or 2 for wrong usage."""
    try:
        with _exiting_on_signals():
            _run(argv)
    except KeyboardInterrupt:
        _say("Interrupted.")
        return _INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            _drop_output()
            return _PIPE_CLOSED
        if os.environ.get("BROODNET_DEBUG"):
            raise
        _drop_output()
        _say(f"broodnet: error: {_explained(error)}")
        return 1
    return 0


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Leave by an exception, so that drafts are removed. A signal that is ignored, as by nohup, stays so."""
    earlier = {
        number: signal.signal(number, lambda number, _: sys.exit(_SIGNALLED + number))
        for number in _ENDING_SIGNALS
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        # Windows calls a write to a closed pipe an invalid argument.
        return error.filename is None and stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _run(argv: list[str] | None) -> None:
    _prepare_output()
    arguments = parse(argv)
    for name in _TABLE_ARGUMENTS:
        if tables := getattr(arguments, name, None):
            setattr(arguments, name, with_wildcards_expanded(tables))
    said = set()

    def say_once(message: str) -> None:
        if message not in said:
            said.add(message)
            _say(respelled(message))

    def show_warning(message: object, *_: object, **__: object) -> None:
        say_once(f"broodnet: warning: {message}")

    with (
        warnings.catch_warnings(),
        listening((lambda _: None) if arguments.quiet else say_once),
        _with_standard_input(arguments),
    ):
        warnings.simplefilter("always", BroodnetWarning)
        warnings.showwarning = show_warning
        import_module(f".{arguments.command}", __package__).run(arguments)
        sys.stdout.flush()


@contextmanager
def _with_standard_input(arguments: Namespace) -> Iterator[None]:
    lists = [getattr(arguments, name, None) or [] for name in _TABLE_ARGUMENTS]
    holding = [tables for tables in lists for name in tables if name == standard_input.NAME]
    if not holding:
        yield
        return
    if len(holding) > 1:
        raise InputError(f"Standard input holds one table. Give {standard_input.NAME} only once.")
    with standard_input.copied() as table:
        holding[0][holding[0].index(standard_input.NAME)] = table
        yield


def _prepare_output() -> None:
    """Both streams are UTF-8. On Windows a pipe or a file would get a code page that lacks most letters."""
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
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
