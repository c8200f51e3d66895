"""Choosing an engine. Each is imported only when it is used."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np

from ..arguments import one_of
from ..errors import InputError, SetupError
from ..network.dense import DenseNetwork
from .protocol import Objective, Predictor, Trainer

if TYPE_CHECKING:
    from ..network.kinds import Network

ENGINES = ("auto", "numba", "tensorflow")
_forked_with_tensorflow = False


def _note_fork() -> None:
    global _forked_with_tensorflow
    _forked_with_tensorflow = "tensorflow" in sys.modules


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)


def tensorflow_engine() -> ModuleType:
    """The one way in to TensorFlow and Keras."""
    if _forked_with_tensorflow:
        raise SetupError(
            "TensorFlow can't run in a process that was forked after it started. Use new processes "
            '(a PSOCK cluster in R, "spawn" in Python), or `engine` "numba".'
        )
    if "tensorflow" not in sys.modules and find_spec("tensorflow") is None:
        raise SetupError(
            "This needs TensorFlow, which is an extra. Install it with:\n"
            f'  {sys.executable} -m pip install "broodnet[tensorflow]"'
        )
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    return import_module(".tensorflow", __name__)


def compiles_each_network(name: str, network: "Network") -> bool:
    return name == "tensorflow" or not isinstance(network, DenseNetwork)


def _engine(name: str, network: "Network") -> ModuleType:
    dense = isinstance(network, DenseNetwork)
    if one_of(name, "engine", ENGINES) == "numba" and not dense:
        raise InputError('A Keras network needs TensorFlow. Set `engine` to "auto" or "tensorflow".')
    return tensorflow_engine() if compiles_each_network(name, network) else import_module(".numba", __name__)


def make_trainer(
    engine: str,
    network: "Network",
    weights: list[np.ndarray],
    objective: Objective,
    batch_size: int,
    threads: int,
) -> Trainer:
    return _engine(engine, network).Trainer(network, weights, objective, batch_size, threads)


def make_predictor(engine: str, network: "Network", weights: list[np.ndarray]) -> Predictor:
    return _engine(engine, network).Predictor(network, weights)
