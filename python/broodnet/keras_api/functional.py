"""Keras' other way to write a stack of layers: by calling each on the one before."""

from collections.abc import Sequence
from typing import TypeAlias

from ..errors import InputError
from ..network.chain import Chain, as_chain, not_a_chain
from ..network.dense import DenseNetwork
from ..network.layer import Layer, home_of
from ..network.settings import strict
from ..public import public
from .sequential import Sequential

End: TypeAlias = Layer | Chain | Sequence[Layer | Chain]


@public
@strict
class Model(Sequential):
    """A plain chain of layers, from an `Input` to what the last layer gave. It is a `Sequential` otherwise.

    Branches, and weights that two layers or two models share, are errors. Write such a network in Keras,
    and give it to `Classifier` as its `network`.

    Parameters
    ----------
    inputs : Input, default=None
        Required. Where the chain begins.
    outputs : object, default=None
        Required. What calling the last layer gave.
    name : str, default=None
        The name in `summary`. None is "functional".

    Examples
    --------
    >>> import broodnet as bn
    >>> inputs = bn.Input((3,))
    >>> hidden = bn.Dense(8, activation="relu")(inputs)
    >>> bn.Model(inputs, bn.Dense(2, activation="softmax")(hidden))
    <Model 'functional': Dense, Dense>
    """

    def __init__(
        self, inputs: End | None = None, outputs: End | None = None, name: str | None = None
    ) -> None:
        if hasattr(self, "call"):
            raise not_a_chain(f"{type(self).__name__} has a `call` of its own")
        start = as_chain(inputs, "`inputs`").layers
        first, *layers = as_chain(outputs, "`outputs`").layers
        if len(start) > 1 or start[0] is not first:
            raise InputError("`inputs` must be the `Input` on which the first layer of `outputs` was called.")
        _refuse_sharing(first, layers)
        super().__init__([first, *layers], name=name or "functional")


def _refuse_sharing(first: Layer, layers: list[Layer]) -> None:
    """Keras would share these weights, where each use would get its own here."""
    assert first.input_shape
    network = DenseNetwork(first.input_shape, layers)
    learning = [layer for layer, weights in zip(layers, network.layer_weights, strict=True) if weights]
    if len(set(map(id, learning))) < len(learning):
        raise not_a_chain("one layer with weights is called twice")
    if any(map(home_of, learning)):
        raise InputError(
            "`outputs` passes through a layer of another model, and models can't share weights. Make new "
            "layers; or, for part of a trained model, go on in Keras with its `to_keras()`."
        )
