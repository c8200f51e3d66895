"""Writing a file so that it is either whole or untouched."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .aliases import PathLike
from .errors import InputError

_HELD = "it is open in another program, or belongs to another user"


def writable_path(path: PathLike) -> Path:
    """Refuse a path that can't become a file. Call it before long work, too."""
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not target.parent.is_dir():
        raise InputError(f"Can't write {path}: the folder {target.parent} does not exist. Create it first.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Can't write {path}: the folder {target.parent} is read-only. Choose another.")
    if sys.platform == "win32" and target.exists():
        _check_not_held(target)
    return target


def _check_not_held(target: Path) -> None:
    """Windows replaces no file that is read-only, or open in another program."""
    if not os.access(target, os.W_OK):
        raise InputError(f"Can't write {target}: it is read-only. Choose another name.")
    try:
        target.rename(target)
    except PermissionError:
        raise InputError(f"Can't write {target}: {_HELD}. Close it there, or choose another name.") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a draft path with the same suffix, which takes the place of `path` if the block succeeds."""
    target = writable_path(path)
    draft = target.with_name(f".draft-{uuid.uuid4().hex[:12]}-{target.name[-100:]}")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        _put_in_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _put_in_place(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError:
        # It may have been opened during the work, which must not be lost.
        kept = draft.rename(draft.with_name(draft.name.removeprefix(".")))
        raise InputError(f"Can't replace {target}: {_HELD}. The result is in {kept} instead.") from None
