"""What broodnet has of `keras.layers`."""

from .network.layers import Activation, BatchNormalization, Dense, Dropout, Flatten, Input

__all__ = ["Activation", "BatchNormalization", "Dense", "Dropout", "Flatten", "Input"]


def __getattr__(name: str) -> None:
    raise AttributeError(
        f"broodnet.layers has no {name!r}, only {', '.join(__all__)}. "
        "Write any other network in Keras, and give it to `Classifier(network=...)`."
    )
