"""The step-by-step calls whose arguments or answers have no direct counterpart in R."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..aliases import State
from ..keras_api.sequential import Sequential
from ..network.normalization import Normalization
from ..training.history import spellings


def fit_network(
    model: Sequential, validation_data: list[np.ndarray], class_weight: Mapping[str, float], **arguments: Any
) -> State:
    history = model.fit(
        validation_data=tuple(validation_data) or None,
        class_weight={int(code): weight for code, weight in dict(class_weight).items()} or None,
        **arguments,
    )
    return {
        "params": history.params,
        "metrics": {name: list(map(float, values)) for name, values in history.history.items()},
        "epoch": [epoch + 1 for epoch in history.epoch],
    }


def adapted(layer: Normalization, data: np.ndarray) -> State:
    layer.adapt(data)
    return {"mean": layer.mean, "variance": layer.variance}


def standardized(layer: Normalization, rows: np.ndarray) -> np.ndarray:
    return layer(rows).numpy()


def network_facts(model: Sequential) -> State:
    return {
        "metrics_names": model.metrics_names,
        "is_built": model.network is not None,
        "layer_kinds": [type(layer).__name__ for layer in model.layers],
    }


def layer_weights(model: Sequential, position: int) -> list[np.ndarray]:
    return model.layers[position - 1].get_weights()


def other_name(metric: str) -> str:
    return spellings(metric)[1]


def stop_training(model: Sequential) -> None:
    model.stop_training = True
