"""A dense network, built and trained step by step in Keras' words."""

from .model import Sequential, clear_session, from_keras

__all__ = ["Sequential", "clear_session", "from_keras"]
