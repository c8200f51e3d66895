"""The migration of pickles that broodnet 0.1 and 0.2 wrote, which named the inner classes of their time.

Each such class is read as a record of its attributes. When the pickle is written again, a record turns
into today's object, wherever it lies: in a pipeline, a search or a dict.
"""

import pickle
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import ClassVar, SupportsIndex
from unittest.mock import patch

import joblib
import numpy as np
from joblib.numpy_pickle import NumpyUnpickler

import broodnet

from .aliases import PathLike, State
from .engines.protocol import Moments
from .errors import InputError
from .estimators import Classifier
from .evaluation.rates import Rate
from .evaluation.thresholds import Threshold
from .keras_api.sequential import Sequential
from .model.fitted import Model
from .model.settings import Settings
from .network.keras_network import KerasNetwork
from .storage.migrations import migrated
from .training.history import Logs
from .writing import replacing

# These have the attributes that they had, and so have the public classes other than `Classifier`.
_UNCHANGED: dict[str, type] = {each.__name__: each for each in (Logs, Moments, Rate, Threshold)}
_ROLES = {"Number": "number", "Date": "date", "Category": "category", "Unused": "ignore"}


class _Record:
    """An object of a class that is gone. `arguments` made it, and `state` has its attributes."""

    name: ClassVar[str]
    arguments: tuple[object, ...]
    state: State

    def __new__(cls, *arguments: object) -> "_Record":
        record = super().__new__(cls)
        record.arguments = arguments
        record.state = {}
        return record

    def __setstate__(self, state: State) -> None:
        self.state = state

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        if self.name != "Classifier":
            raise InputError(
                f"The pickle holds a {self.name}, which is only a part of a model. Pickle the model."
            )
        return Classifier, (), _classifier(self.state).__getstate__()


def upgrade_pickle(old: PathLike, new: PathLike) -> None:
    """joblib reads both its own files and pickle's, and both read what pickle writes."""
    find_class = NumpyUnpickler.find_class

    def find(unpickler: NumpyUnpickler, module: str, name: str) -> object:
        return (
            _stand_in(module, name) if module.startswith("broodnet.") else find_class(unpickler, module, name)
        )

    try:
        with patch.object(NumpyUnpickler, "find_class", find):
            content = joblib.load(Path(old).expanduser())
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"{old} needs code that is not here: {error}. Run this where that can be imported, or end the "
            "script that defines it with broodnet.old_pickles.upgrade_pickle(old, new)."
        ) from None
    except (OSError, EOFError, LookupError, ValueError, pickle.UnpicklingError) as error:
        raise InputError(f"Can't read {old} as a pickle ({error}). A .brood file needs no upgrade.") from None
    with replacing(new) as draft:
        draft.write_bytes(pickle.dumps(content))


@cache
def _stand_in(module: str, name: str) -> object:
    if name == "Sequential.from_dict":
        return Sequential.from_dict
    # The schema had an `Input` of its own.
    if name in dir(broodnet) and not module.startswith(("broodnet.classifier", "broodnet.schema")):
        return getattr(broodnet, name)
    return _UNCHANGED.get(name) or type(name, (_Record,), {"name": name})


def _classifier(state: State) -> Classifier:
    options = {field.name: state[field.name] for field in fields(Classifier) if field.name in state}
    if isinstance(options["network"], _Record):
        options["network"] = KerasNetwork.from_dict(_network(options["network"]))
    classifier = Classifier(**options)
    if "fitted_" in state:
        fitted = _fitted(state["fitted_"].state)
        stored = {"options": Settings(**options).to_dict(fitted["seed"]), "fitted": fitted}
        classifier.model_ = Model.from_dict(migrated("classifier", stored, 2), "classifier")
    # The metadata that scikit-learn was asked to route.
    if "_metadata_request" in state:
        classifier._metadata_request = state["_metadata_request"]
    return classifier


def _fitted(state: State) -> State:
    """As format 2 of the model file had it."""
    classes: np.ndarray = state["target"].state["classes"]
    schema = state["schema"].state
    members, shares, offsets = state["brood"].arguments
    networks = list(dict.fromkeys(network for network, _ in members))
    return state | {
        "schema": {"has_names": schema["has_names"], "columns": list(map(_column, schema["_plans"]))},
        "target": {
            "classes": classes.tolist(),
            "dtype": "str" if classes.dtype.kind == "U" else classes.dtype.name,
        },
        "threshold": state["threshold"] and state["threshold"].to_dict(),
        "brood": {
            "networks": list(map(_network, networks)),
            "members": [
                {"network": networks.index(network), "weights": weights} for network, weights in members
            ],
            "shares": shares,
            "offsets": offsets,
        },
    }


def _column(record: _Record) -> State:
    state: State = record.state | {"role": _ROLES[record.name]}
    if record.name == "Unused":
        return state | dict(zip(("name", "reason"), record.arguments, strict=True))
    if record.name == "Category":
        learned = {"novelty": float(state["_novelty"]), "complete": state["_complete"]}
        return state | learned | {"levels": state["levels"].state["keys"]}
    names = ("centre", "spread", "least", "most", "small", "large")
    scale = state["scale"] and dict(zip(names, map(float, state["scale"].arguments), strict=True))
    return state | {"scale": scale, "cycles": list(state["cycles"]), "missing": float(state["missing"])}


def _network(record: _Record) -> State:
    state = record.state
    if record.name == "DenseNetwork":
        return {
            "dense": True,
            "input_shape": state["input_shape"],
            "layers": list(map(_layer, state["layers"])),
        }
    compiled = {name: state[name].to_dict() for name in ("loss", "optimizer") if state.get(name)}
    return (
        state | compiled | {"dense": False, "weight_shapes": [each.arguments[1] for each in state["weights"]]}
    )


def _layer(layer: "_Record | broodnet.Dense") -> State:
    if not isinstance(layer, _Record):
        return layer.to_dict()
    return {"class": "Encoding", "terms": layer.state["terms"], "regularizer": layer.state["regularizer"]}
