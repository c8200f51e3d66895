"""A Classifier's options as plain data, so that a loaded model can be fitted again in the same way."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..keras_api.sequential import Sequential
from ..network.keras_network import KerasNetwork
from .fitted import Fitted


def options_to_dict(options: dict[str, Any], fitted: Fitted) -> dict[str, Any]:
    network = options["network"]
    if isinstance(network, Sequential):
        network = {"sequential": network.to_dict() | {"weights": [], "moments": None}}
    elif network is not None:
        # A function can't be stored, but the network that it built is in the ensemble.
        network = {"keras": None} if fitted.own_network else None
    seed = (
        fitted.seed if isinstance(options["random_state"], np.random.RandomState) else options["random_state"]
    )
    return {
        name: _plain(value) for name, value in (options | {"random_state": seed}).items() if name != "network"
    } | {"network": network}


def options_from_dict(stored: dict[str, Any], fitted: Fitted) -> dict[str, Any]:
    network: Sequential | KerasNetwork | None = None
    if stored["network"] is not None:
        layers = stored["network"].get("sequential")
        network = Sequential.from_dict(layers) if layers else fitted.brood.members[0][0]
    return {name: _restored(value) for name, value in stored.items() if name != "network"} | {
        "network": network
    }


def _plain(value: Any) -> Any:
    """A mapping becomes pairs, since its keys may be numbers."""
    if isinstance(value, Mapping):
        return {"pairs": [[_plain(key), _plain(item)] for key, item in value.items()]}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def _restored(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _restored(item) for key, item in value["pairs"]}
    return tuple(value) if isinstance(value, list) else value
