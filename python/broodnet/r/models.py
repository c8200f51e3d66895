"""Models of either kind as R keeps them: bytes in memory, and files with R's own names for the classes."""

from typing import Any

from .. import modelfile
from ..keras_api.sequential import Sequential
from ..storage import container


def to_bytes(model: Any) -> bytearray:
    """reticulate turns a bytearray, but not bytes, into a raw vector."""
    return bytearray(modelfile.dumps(model))


def revive(contents: bytearray) -> Any:
    return modelfile.loads(bytes(contents), plain=True)


def save_classifier(model: Any, path: str, labels: dict[str, Any]) -> None:
    """Python has no use for `labels`, and passes over them."""
    if Sequential.saves_as_keras(path):
        model.save(path)
    else:
        container.write(path, container.pack(model.file_kind, model.to_dict() | {"r_labels": labels}))


def saved_labels(path: str) -> Any:
    return container.unpack(container.read(path), path)[1].get("r_labels")
