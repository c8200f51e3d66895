"""Models of any kind as R keeps them: bytes in memory, and files with R's own names for the classes."""

from typing import TYPE_CHECKING

from .. import loading
from ..aliases import State
from ..keras_api.sequential import Sequential

if TYPE_CHECKING:
    from ..data.dataset import Source
    from ..model.fitted import Model


def to_bytes(model: "Model | Sequential") -> bytearray:
    """reticulate turns a bytearray, but not bytes, into a raw vector."""
    return bytearray(loading.to_bytes(model))


def revive(contents: bytearray) -> "Model | Sequential":
    return loading.from_bytes(bytes(contents)).model


def save_model(model: "Model", path: str, labels: State, data: "Source | None") -> None:
    from ..model.recalling import save

    save(model, path, data, extras={"r_labels": labels})


def load(path: str) -> State:
    model, state = loading.from_file(path)
    return {"model": model, "is_network": isinstance(model, Sequential), "labels": state.get("r_labels")}
