"""What broodnet has of `keras.backend`."""

from .sequential import clear_session

__all__ = ["clear_session"]
