"""Models to bytes and back. Nothing in a file is ever run."""

from typing import Any

from . import archive
from .errors import InputError, ModelFileError, SetupError
from .files import PathLike


def dumps(model: Any) -> bytes:
    return archive.pack(model.file_kind, model.to_dict())


def loads(content: bytes, source: str = "The model") -> Any:
    try:
        kind, state = archive.unpack(bytes(content), source)
        # Only a Classifier needs scikit-learn, which is slow to import.
        if kind == "classifier":
            from .classifier import Classifier

            return Classifier.from_dict(state)
        if kind == "sequential":
            from .sequential import Sequential

            return Sequential.from_dict(state)
        raise ValueError(f"it holds an unknown kind of model, {kind!r}")
    except (ModelFileError, SetupError):
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise ModelFileError(f"{source} is damaged: {error}") from None


def load(path: PathLike) -> Any:
    """Open a `.brood` file that Python, R or the command line saved."""
    model = loads(archive.read(path), str(path))
    if model.file_kind == "sequential":
        try:
            model.check_whole()
        except InputError as error:
            raise ModelFileError(f"{path} is damaged: {error}") from None
    return model


def load_model(path: PathLike) -> Any:
    """Open whatever `Sequential.save` or `ModelCheckpoint` wrote."""
    from .sequential import Sequential, from_keras

    return from_keras(path) if Sequential.saves_as_keras(path) else load(path)
