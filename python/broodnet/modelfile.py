"""Models to bytes and back. Nothing in a file is ever run."""

from typing import Any

from .aliases import PathLike
from .errors import InputError, ModelFileError, SetupError
from .storage import container


def dumps(model: Any) -> bytes:
    return container.pack(model.file_kind, model.to_dict())


def loads(content: bytes, source: str = "The model", *, plain: bool = False) -> Any:
    """`plain` gives a classifier as a `Model`, which spares the slow import of scikit-learn."""
    try:
        kind, state = container.unpack(bytes(content), source)
        if kind == "classifier" and plain:
            from .classifier.model import Model

            return Model.from_dict(state)
        if kind == "classifier":
            from .classifier.estimator import Classifier

            return Classifier.from_dict(state)
        if kind == "sequential":
            from .keras_api.sequential import Sequential

            return Sequential.from_dict(state)
        raise ValueError(f"it holds an unknown kind of model, {kind!r}")
    except (ModelFileError, SetupError):
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise ModelFileError(f"{source} is damaged: {error}") from None


def load(path: PathLike) -> Any:
    """Open a `.brood` file that Python, R or the command line saved."""
    return _load(path, plain=False)


def load_plain(path: PathLike) -> Any:
    """`load` for R and the command line, which need no scikit-learn estimator."""
    return _load(path, plain=True)


def _load(path: PathLike, plain: bool) -> Any:
    model = loads(container.read(path), str(path), plain=plain)
    if model.file_kind == "sequential":
        try:
            model.check_whole()
        except InputError as error:
            raise ModelFileError(f"{path} is damaged: {error}") from None
    return model


def load_model(path: PathLike) -> Any:
    """Open whatever `Sequential.save` or `ModelCheckpoint` wrote."""
    from .keras_api.sequential import Sequential, from_keras

    return from_keras(path) if Sequential.saves_as_keras(path) else load(path)
