"""Compiled code on disk. It runs as it is loaded, so a file must be whole, ours, and for this processor."""

import contextlib
import hashlib
import inspect
import os
import pickle
import stat
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import llvmlite
import numba
import platformdirs
from numba.core import serialize, types
from numba.core.base import BaseContext
from numba.core.compiler import CompileResult

from .. import __version__
from ..errors import InputError
from ..messages import note
from ..writing import replacing
from .processor import processor

_SEAL_BYTES = hashlib.sha256().digest_size
# Only the owner writes, whatever the umask. Others may read, as in an image that root has filled.
_FILE_MODE, _FOLDER_MODE = 0o644, 0o755


def cache_folder() -> Path:
    chosen = os.environ.get("BROODNET_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("broodnet") / "compiled"


def _others_can_write(status: os.stat_result) -> bool:
    if sys.platform == "win32":
        return False  # Its modes say nothing about other users. The default folder is the user's own.
    return status.st_uid not in (0, os.geteuid()) or bool(status.st_mode & (stat.S_IWGRP | stat.S_IWOTH))


def _fingerprint(function: Callable[..., object], arguments: Sequence[types.Type]) -> str:
    """All that shapes the code. Sources count by content, not place or age, so R shares Python's cache."""
    versions = __version__, sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
    settings = numba.config.BOUNDSCHECK, numba.config.OPT
    digest = hashlib.sha256(
        repr((function.__qualname__, str(arguments), processor(), versions, settings)).encode()
    )
    for folder in Path(__file__).parent, Path(inspect.getfile(function)).parent:
        for source in sorted(folder.glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:32]


class CacheFile:
    """One entry point's code, after a seal: the hash of the file's name and of that code."""

    def __init__(self, function: Callable[..., object], arguments: Sequence[types.Type]) -> None:
        self.path = cache_folder() / f"{function.__name__.strip('_')}-{_fingerprint(function, arguments)}.bin"

    def _seal(self, code: bytes) -> bytes:
        return hashlib.sha256(self.path.name.encode() + code).digest()

    def read(self) -> bytes | None:
        """The stored code, unless it is absent, damaged, or open to others."""
        try:
            if _others_can_write(self.path.parent.stat()):
                return None
            with self.path.open("rb") as file:
                if _others_can_write(os.fstat(file.fileno())):
                    return None
                seal = file.read(_SEAL_BYTES)
                code = file.read()
        except OSError:
            return None
        return code if seal == self._seal(code) else None

    def load(self, context: BaseContext) -> CompileResult | None:
        # Numba's own cache first imports its whole compiler and SciPy, for a runtime that we do without.
        code = self.read()
        return None if code is None else CompileResult._rebuild(context, *pickle.loads(code))

    def prepare_folder(self) -> str | None:
        """Make the folder, and say what would keep a file in it from being used."""
        folder = self.path.parent
        with contextlib.suppress(OSError):
            folder.mkdir(_FOLDER_MODE, parents=True)
        if not os.path.isdir(folder) or not os.access(folder, os.W_OK):  # noqa: PTH112 (Path's may raise)
            return f"set BROODNET_CACHE to a folder that, unlike {folder}, is writable."
        if _others_can_write(folder.stat()):
            return f"other users can write to {folder}, so set BROODNET_CACHE to a folder that only you can."
        return None

    def save(self, compiled: CompileResult) -> None:
        if self.read() is not None:
            return  # Another process was first, and Windows can't replace a file that a third is reading.
        code = serialize.dumps(compiled._reduce())
        try:
            # A rejected file must not pass its mode on.
            self.path.unlink(missing_ok=True)
            with replacing(self.path) as draft:
                draft.touch(_FILE_MODE)
                draft.write_bytes(self._seal(code) + code)
        except (OSError, InputError) as error:
            note(f"The compiled code was not kept, so the next run compiles it again. {error}")
