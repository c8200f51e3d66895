"""Compiling with Numba: the options that all kernels share, and their cache on disk."""

import contextlib
import functools
import hashlib
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numba
import platformdirs
from numba.core import caching, event

from .messages import note

if TYPE_CHECKING:
    from numba.core.base import BaseContext
    from numba.core.compiler import CompileResult
    from numba.core.dispatcher import Dispatcher
    from numba.core.typing import Signature

# Without Numba's runtime (`_nrt`) a kernel can't allocate, and counts no references to its arrays.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_ENGINE = "its engine for this machine (10 to 15 s)"


def kernel(function: Callable[..., object]) -> "Dispatcher":
    """Mark a function that other kernels call."""
    dispatcher = numba.njit(function, no_cpython_wrapper=True, **_OPTIONS)
    # Numba would compile it again for each constant that it is called with.
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda kinds, named: template([*map(numba.types.unliteral, kinds)], named)
    return dispatcher


def inline_kernel(function: Callable[..., object]) -> "Dispatcher":
    """Mark a function that inner loops call."""
    return numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)


def entry_point(function: Callable[..., object], signature: "Signature", what: str = _ENGINE) -> "Dispatcher":
    """Compile a function for Python to call, or load it from the cache."""
    dispatcher = numba.njit(function, **_OPTIONS)
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if os.access(folder, os.W_OK):
        dispatcher._cache = _Cache(function)
        remark = "Later runs reuse it."
    else:
        remark = (
            f"Later runs can't reuse it: set BROODNET_CACHE to a folder that, unlike {folder}, is writable."
        )
    with event.install_listener(
        "numba:compile", _Announcer(dispatcher, f"broodnet is compiling {what}. {remark}")
    ):
        try:
            dispatcher.compile(signature)
        except OSError:
            # A full disk costs only the cache.
            if not dispatcher.signatures:
                raise
    dispatcher.disable_compile()
    return dispatcher


@functools.cache
def _cache_folder(sources: Path) -> Path:
    """Numba overlooks changed callees in other files, and bounds checks, so the name covers both."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in [Path(__file__), *sorted(sources.glob("*.py"))]:
        digest.update(path.read_bytes())
    root = os.environ.get("BROODNET_CACHE") or platformdirs.user_cache_dir("broodnet")
    return Path(root, "kernels", digest.hexdigest()[:16])


class _Locator(caching._CacheLocator):
    """Goes by the sources' content, not their place or age. So R's copy of the core shares Python's cache."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def from_function(cls, function: Callable[..., object], file: str) -> "_Locator":
        return cls(_cache_folder(Path(file).parent))

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> None:
        return None

    def get_disambiguator(self) -> str:
        return "0"


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def load_overload(self, signature: "Signature", context: "BaseContext") -> "CompileResult | None":
        # Numba's own first imports its whole compiler and SciPy, for the runtime that our kernels do without.
        with contextlib.suppress(OSError):
            return self._load_overload(signature, context)
        return None


class _Announcer(event.Listener):
    def __init__(self, dispatcher: "Dispatcher", remark: str) -> None:
        self.dispatcher = dispatcher
        self.remark = remark

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"] is self.dispatcher:
            note(self.remark)

    def on_end(self, ended: event.Event) -> None:
        pass
