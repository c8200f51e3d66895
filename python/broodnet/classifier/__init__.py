"""Table in, model out."""

from .estimator import Classifier

__all__ = ["Classifier"]
