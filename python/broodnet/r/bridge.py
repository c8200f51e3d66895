"""The one door through which the R package calls the core.

Only plain values cross it, and references to Python objects that R never looks into. Errors and warnings
go back as data, which R turns into conditions of its own.
"""

import ctypes
import os
import re
import traceback
import warnings
from collections.abc import Callable
from typing import TypeAlias

from .. import messages, seeds
from ..aliases import State
from ..errors import BroodnetError, BroodnetWarning, DivergenceError, InputError, ModelFileError, SetupError
from .api import find

# R's named lists arrive as dicts, but an empty one has no names, and so arrives as a list.
NamedList: TypeAlias = State | list[tuple[str, object]]
Shielded: TypeAlias = Callable[..., State | None]

# R's condition classes are broodnet_<kind>_error. The first match counts.
_KINDS: dict[type[Exception], str] = {
    DivergenceError: "divergence",
    ModelFileError: "model_file",
    SetupError: "setup",
    BroodnetError: "input",
    ImportError: "import",
    OSError: "file",
    MemoryError: "memory",
}
_process = os.getpid()


class _LeavingForR(KeyboardInterrupt):
    """An R function that we called wants to jump out, by an error for example. Python must unwind first."""


def call(name: str, arguments: NamedList, note: Shielded, draw_seed: Shielded) -> State:
    """Call one of the functions that `api` lists, with keyword arguments."""
    _notice_fork()
    answer: State = {}
    with (
        warnings.catch_warnings(record=True) as caught,
        messages.listening(_r_function(note)),
        seeds.asking(_r_function(draw_seed)),  # type: ignore[arg-type]
    ):
        warnings.simplefilter("always", BroodnetWarning)
        try:
            answer["value"] = _for_r(find(name)(**_decode_each(arguments)))
        except _LeavingForR:
            pass
        except Exception as error:
            answer["error"] = _describe(error)
    answer["warnings"] = list(dict.fromkeys(_for_r(str(each.message)) for each in caught))
    return answer


def _notice_fork() -> None:
    """R forks behind Python's back, so neither Python's own repairs nor `os.register_at_fork` would run."""
    global _process
    if _process != os.getpid():
        _process = os.getpid()
        ctypes.pythonapi.PyOS_BeforeFork()
        ctypes.pythonapi.PyOS_AfterFork_Child()


def _decode(value: object) -> object:
    """Turn what R's `encode` tagged into objects and functions."""
    if isinstance(value, list):
        return [_decode(each) for each in value]
    if not isinstance(value, dict):
        return value
    if "callback" in value:
        return _r_function(value["callback"])
    items = _decode_each(value["items"])
    return find(value["maker"])(**items) if "maker" in value else items


def _decode_each(items: NamedList) -> State:
    return {name: _decode(each) for name, each in dict(items).items()}


def _for_r(value: object) -> object:
    """reticulate converts neither a subclass of dict, such as a fit's logs, nor a path's escaped bytes."""
    if isinstance(value, str):
        return value.encode(errors="surrogateescape").decode(errors="replace")
    return dict(value) if isinstance(value, dict) else value


def _r_function(shielded: Shielded) -> Callable[..., object]:
    def function(*arguments: object) -> object:
        answer = shielded(*map(_for_r, arguments))
        if answer is None:
            raise _LeavingForR
        return answer["value"]

    return function


def _describe(error: Exception) -> State:
    details = "".join(traceback.format_exception(error))
    if isinstance(error, TypeError):
        if unknown := re.search(r"unexpected keyword argument '([^']+)'", str(error)):
            error = InputError(f"`{unknown[1]}` is not an argument that broodnet supports here.")
        elif absent := re.search(r"missing \d+ required .*?: '([^']+)'", str(error)):
            error = InputError(f"`{absent[1]}` is missing, and has no default.")
    kind = next((kind for base, kind in _KINDS.items() if isinstance(error, base)), "internal")
    message = f"{type(error).__name__}: {error}" if kind == "internal" else str(error)
    return {"kind": kind, "message": _for_r(message), "traceback": _for_r(details)}
