"""Keras' ways to draw initial weights, and its names for them."""

from ...arguments import one_of
from ..settings import rebuild
from .fixed import Constant, Ones, RandomNormal, RandomUniform, TruncatedNormal, Zeros
from .initializer import Initializer, Shape
from .scaled import GlorotNormal, GlorotUniform, HeNormal, HeUniform, LecunNormal, LecunUniform

__all__ = ["INITIALIZERS", "KINDS", "Initializer", "Shape", "as_initializer"]

INITIALIZERS: dict[str, Initializer] = {
    "glorot_uniform": GlorotUniform(),
    "glorot_normal": GlorotNormal(),
    "he_uniform": HeUniform(),
    "he_normal": HeNormal(),
    "lecun_uniform": LecunUniform(),
    "lecun_normal": LecunNormal(),
    "random_uniform": RandomUniform(),
    "random_normal": RandomNormal(),
    "truncated_normal": TruncatedNormal(),
    "zeros": Zeros(),
    "ones": Ones(),
    "constant": Constant(),
    "uniform": RandomUniform(),
    "normal": RandomNormal(),
}
KINDS = {type(each).__name__: type(each) for each in INITIALIZERS.values()}


def as_initializer(value: object, name: str) -> Initializer | str:
    """A name stays a name, which is what a model file then holds."""
    if isinstance(value, Initializer):
        return value
    if isinstance(value, dict):
        return rebuild(value, *KINDS.values())
    for kind_name, kind in KINDS.items():
        if value is kind or (isinstance(value, str) and value == kind_name):
            return kind()
    return one_of(value, name, INITIALIZERS)
