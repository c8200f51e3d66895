"""What broodnet has of `keras.optimizers`."""

from .network.optimizers import SGD, Adam, AdamW, RMSprop

__all__ = ["SGD", "Adam", "AdamW", "RMSprop"]
