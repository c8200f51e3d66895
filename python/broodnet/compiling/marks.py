"""The marks for functions that Numba compiles, and the options that they share."""

from collections.abc import Callable, Sequence

import numba
from numba.core import sigutils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.typing import Signature

from ..errors import SetupError
from ..messages import note
from .cache import CacheFile
from .linking import Kernel, SharedKernel

# Without Numba's runtime (`_nrt`) a kernel can't allocate, and counts no references to its arrays.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_ENGINE = "its engine for this machine (5 to 10 s)"


def kernel(function: Callable[..., object]) -> Dispatcher:
    """Mark a function that other kernels call."""
    return SharedKernel(function, _OPTIONS)


def inline_kernel(function: Callable[..., object]) -> Dispatcher:
    """Mark a function that inner loops call."""
    return Kernel(function, {**_OPTIONS, "forceinline": True})


def entry_point(
    function: Callable[..., object], signature: Signature | Sequence[types.Type], what: str = _ENGINE
) -> Dispatcher:
    """Compile a function for Python to call, or load it from the cache."""
    dispatcher = numba.njit(function, **_OPTIONS)
    arguments, _ = sigutils.normalize_signature(signature)
    file = CacheFile(function, arguments)
    with global_compiler_lock:
        if (cached := file.load(dispatcher.targetctx)) is not None:
            dispatcher.add_overload(cached)
        else:
            obstacle = file.prepare_folder()
            remark = f"Later runs can't reuse it: {obstacle}" if obstacle else "Later runs reuse it."
            note(f"broodnet is compiling {what}. {remark}")
            dispatcher.compile(signature)
            if not obstacle:
                file.save(dispatcher.overloads[arguments])
    dispatcher.disable_compile()
    return dispatcher


def require_cached(entry: Dispatcher) -> None:
    """Fail unless later runs will load this entry point."""
    (arguments,) = entry.signatures
    file = CacheFile(entry.py_func, arguments)
    if file.read() is None:
        reason = file.prepare_folder() or f"is the disk of {file.path.parent} full?"
        raise SetupError(f"The compiled code was not kept: {reason}")
