"""A table that is called `-`."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError

NAME = "-"


@dataclass(frozen=True)
class StandardInput:
    """It opens as its copy, and messages call it what the user does."""

    copy: Path

    def __fspath__(self) -> str:
        return str(self.copy)

    def __str__(self) -> str:
        return "standard input"


@contextmanager
def copied() -> Iterator[StandardInput]:
    """A table is gone through more than once, which a pipe does not allow."""
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError(
            f"{NAME} means standard input, but nothing is piped in. Pipe a table, or name a file."
        )
    with tempfile.TemporaryDirectory(prefix="broodnet-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "stdin")
        with path.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield StandardInput(path)
