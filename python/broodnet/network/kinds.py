"""Either kind of network. It has its own module so that the step-by-step path loads only the dense kind."""

from typing import TypeAlias

from .dense import DenseNetwork
from .keras_network import KerasNetwork

Network: TypeAlias = DenseNetwork | KerasNetwork
