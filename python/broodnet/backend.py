"""What broodnet has of `keras.backend`: one function, which scripts call between models.

Examples
--------
>>> import broodnet as bn
>>> bn.backend.clear_session() is None
True
"""

from .keras_api.sequential import clear_session
from .names import only

__all__ = ["clear_session"]
__getattr__ = only(__name__, __all__, "Import any other from Keras.")
