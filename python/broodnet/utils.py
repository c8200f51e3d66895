"""What broodnet has of `keras.utils`: one-hot labels, rows of length one, and the global seed.

Examples
--------
>>> import broodnet as bn
>>> bn.utils.to_categorical([1, 0]).tolist()
[[0.0, 1.0], [1.0, 0.0]]
"""

from .keras_api.norms import normalize
from .keras_api.one_hot import to_categorical
from .names import only
from .seeds import set_random_seed

__all__ = ["normalize", "set_random_seed", "to_categorical"]
__getattr__ = only(__name__, __all__, "Import any other from Keras.")
