"""The default engine. `planner` turns a network into instructions, and `machine` runs them."""

from .engine import Predictor, Trainer

__all__ = ["Predictor", "Trainer"]
