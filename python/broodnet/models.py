"""What broodnet has of `keras.models`: the step-by-step models, and the way to open a saved one.

Examples
--------
>>> import broodnet as bn
>>> bn.models.Sequential([bn.Dense(8), bn.Dense(2)])
<Sequential 'sequential': Dense, Dense>
"""

from .keras_api.functional import Model
from .keras_api.sequential import Sequential
from .names import OTHER_NETWORKS, only
from .opening import load_model

__all__ = ["Model", "Sequential", "load_model"]
__getattr__ = only(__name__, __all__, OTHER_NETWORKS)
