"""The engine that is built from Keras' own layers, losses and optimisers, and the door to Keras."""

from .branching import with_branches
from .describing import describe_keras
from .engine import Predictor, Trainer
from .exporting import blend_to_keras, save_keras, to_keras, with_classes_in
from .importing import from_keras
from .models import initial_weights

__all__ = [
    "Predictor",
    "Trainer",
    "blend_to_keras",
    "describe_keras",
    "from_keras",
    "initial_weights",
    "save_keras",
    "to_keras",
    "with_branches",
    "with_classes_in",
]
