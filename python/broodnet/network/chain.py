"""What a layer gives when it is called, as in `Dense(8)(inputs)`: the layers so far."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn, cast

from ..errors import InputError
from ..names import OTHER_NETWORKS

if TYPE_CHECKING:
    from .layer import Layer


def not_a_chain(what: str) -> InputError:
    return InputError(f"broodnet takes only a plain chain of layers, but {what}. {OTHER_NETWORKS}")


@dataclass(frozen=True, eq=False)
class Chain:
    """An `Input`, and the layers after it."""

    layers: tuple["Layer", ...]

    def then(self, layer: "Layer") -> "Chain":
        if layer.is_input:
            raise InputError("`Input` must come first, and only once.")
        return Chain((*self.layers, layer))

    def _refuse(self, other: object) -> NoReturn:
        raise not_a_chain("this computes with a layer's output")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __getitem__ = _refuse


def as_chain(value: object, taker: str) -> Chain:
    """`taker` names the layer or the argument that is given `value`."""
    ends = list(value) if isinstance(value, list | tuple) else [value]
    if isinstance(value, dict):
        ends = list(value.values())
    if not ends or not all(isinstance(end, Chain) or getattr(end, "is_input", None) is True for end in ends):
        raise InputError(
            f"{taker} takes an `Input`, or what calling a layer gave, not {type(value).__name__}. "
            "Begin with `Dense(8)(Input((3,)))`. To pass rows through layers, use a model's `predict`."
        )
    if len(ends) > 1:
        raise not_a_chain(f"{taker} gets {len(ends)} branches")
    return ends[0] if isinstance(ends[0], Chain) else Chain((cast("Layer", ends[0]),))
