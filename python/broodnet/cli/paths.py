"""A command's files: finding them, and the checks made before any long work."""

import glob
import itertools
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..writing import writable_path


def with_wildcards_expanded(names: Iterable[str]) -> list[str]:
    """Windows' shells leave `*` and `?` to the program. A file's own name is never a pattern."""
    return [match for name in names for match in _matches(name) or [name]]


def _matches(name: str) -> list[str]:
    path = os.path.expanduser(name)  # noqa: PTH111 (Path would respell the name)
    if os.path.lexists(path):
        return []
    return sorted(glob.glob(path.replace("[", "[[]")))  # noqa: PTH207 (Path takes no absolute pattern)


def check_outputs(outputs: dict[str, str | None], inputs: Iterable[str | None]) -> None:
    """Each output, by its flag, must be writable, and neither an input nor another output."""
    read = [Path(name).expanduser() for name in inputs if name is not None]
    read = [path for path in read if path.is_file()]
    taken: dict[Path, str] = {}
    for flag, name in outputs.items():
        if name is None:
            continue
        if (given := Path(name).expanduser()).exists() and not given.is_file() and not given.is_dir():
            raise InputError(f"{flag} {name} is a device or a pipe. Give the name of a file.")
        path = writable_path(name)
        if path.exists() and (any(map(path.samefile, read)) or _is_standard_input(path)):
            raise InputError(f"{flag} {name} would overwrite an input. Choose another name.")
        if taken.setdefault(path, flag) != flag:
            raise InputError(f"{taken[path]} and {flag} both name {name}. Give each its own file.")
    with suppress(OSError):  # Not every standard output is a file.
        if any(os.path.samestat(os.fstat(sys.stdout.fileno()), path.stat()) for path in read):
            raise InputError("Standard output is redirected to an input. Send it to another file.")


def _is_standard_input(path: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(os.fstat(0), path.stat())
    return False


def check_replaceable(flag: str, name: str | None, suffixes: tuple[str, ...]) -> None:
    """An earlier result may be replaced, but a slip must not cost a file of another kind."""
    if name is None or name.lower().endswith(suffixes):
        return
    if (path := Path(name).expanduser()).is_file() and path.stat().st_size:
        raise InputError(
            f"{flag} {name} would overwrite a file that is no {suffixes[0]} file. Rename either."
        )


def unused_name(folder: Path, stem: str, suffix: str) -> str:
    endings = itertools.chain([""], (f"-{count}" for count in itertools.count(2)))
    return str(next(path for end in endings if not os.path.lexists(path := folder / f"{stem}{end}{suffix}")))
