"""Writing a file so that it is either whole or untouched."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .aliases import PathLike
from .errors import InputError


def writable_path(path: PathLike) -> Path:
    """Refuse a path that can't become a file. Call it before long work, too."""
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not target.parent.is_dir():
        raise InputError(f"Can't write {path}: the folder {target.parent} does not exist. Create it first.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Can't write {path}: the folder {target.parent} is read-only. Choose another.")
    return target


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
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
