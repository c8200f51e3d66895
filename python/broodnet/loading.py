"""Models of any kind, to bytes and back. Nothing in a file is ever run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from .aliases import PathLike, State
from .errors import ModelFileError, SetupError
from .keras_api.sequential import Sequential
from .storage import container

if TYPE_CHECKING:
    from .model.fitted import Model


class Loaded(NamedTuple):
    model: "Model | Sequential"
    state: State  # As the file has it, with whatever R stored beside the model.


def to_bytes(model: "Model | Sequential") -> bytes:
    return container.pack(model.file_kind, model.to_dict())


def from_bytes(content: bytes, source: str = "The model") -> Loaded:
    with _blaming(source):
        kind, state = container.unpack(bytes(content), source)
        if kind == Sequential.file_kind:
            return Loaded(Sequential.from_dict(state), state)
        from .model.fitted import TASKS, Model  # A step-by-step network starts sooner without.

        if kind not in TASKS:
            raise ValueError(f"it holds an unknown kind of model, {kind!r}")
        return Loaded(Model.from_dict(state, kind), state)


def from_file(path: PathLike) -> Loaded:
    loaded = from_bytes(container.read(path), str(path))
    if isinstance(loaded.model, Sequential):
        with _blaming(str(path)):
            loaded.model.check_whole()
    return loaded


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    try:
        yield
    except (ModelFileError, SetupError):
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise ModelFileError(f"{source} is damaged: {error}") from None
