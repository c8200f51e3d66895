"""What broodnet has of `keras.utils`."""

from .preprocessing.one_hot import to_categorical
from .seeds import set_random_seed

__all__ = ["set_random_seed", "to_categorical"]
