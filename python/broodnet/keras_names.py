"""Keras' sub-modules, so that `layers.Dense` and `optimizers.Adam` work as they are written."""

from types import SimpleNamespace
from typing import Any

from .files import PathLike
from .modelfile import load
from .network import layers, losses, optimizers, regularizers
from .preprocessing.one_hot import to_categorical
from .seeds import set_random_seed
from .sequential import Sequential, clear_session, from_keras
from .training import callbacks

__all__ = [
    "backend",
    "callbacks",
    "layers",
    "load_model",
    "losses",
    "models",
    "optimizers",
    "regularizers",
    "utils",
]


def load_model(path: PathLike) -> Any:
    """Open whatever `Sequential.save` or `ModelCheckpoint` wrote."""
    return from_keras(path) if Sequential.saves_as_keras(path) else load(path)


backend = SimpleNamespace(clear_session=clear_session)
models = SimpleNamespace(Sequential=Sequential, load_model=load_model)
utils = SimpleNamespace(to_categorical=to_categorical, set_random_seed=set_random_seed)
