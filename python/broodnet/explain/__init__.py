"""Which of the user's own columns a model leans on, and how."""

from .dependence import partial_dependence
from .importance import permutation_importance

__all__ = ["partial_dependence", "permutation_importance"]
