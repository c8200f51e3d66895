"""The three cross-entropy losses. As in Keras, each is computed from the last layer's logits."""

from dataclasses import dataclass, field
from typing import ClassVar

from ..arguments import flag, number, one_of
from ..errors import InputError
from ..public import public
from .settings import Setting, rebuild, strict


@dataclass
class Loss(Setting):
    name: ClassVar[str]
    from_logits: bool = False
    label_smoothing: float = 0.0

    def __post_init__(self) -> None:
        self.from_logits = flag(self.from_logits, "from_logits")
        self.label_smoothing = number(self.label_smoothing, "label_smoothing", below=1)

    def check_output(self, units: int, activation: str) -> None:
        """Refuse a last layer that this loss can't train."""
        binary = isinstance(self, BinaryCrossentropy)
        if units == 1 and (not binary or activation == "softmax"):
            raise InputError(
                'A single output unit needs `activation` "sigmoid" and `loss` "binary_crossentropy". '
                "Use those, or give the last layer one unit for each class."
            )
        if activation == "linear" and not self.from_logits:
            wanted = "sigmoid" if binary else "softmax"
            raise InputError(
                f'`loss` "{self.name}" needs probabilities. End the network with `activation` "{wanted}", '
                "or build the loss with `from_logits` true."
            )


@public
@strict
@dataclass
class CategoricalCrossentropy(Loss):
    """For labels with one column per class."""

    name = "categorical_crossentropy"


@public
@strict
@dataclass
class SparseCategoricalCrossentropy(Loss):
    """For labels that are class codes 0, 1, 2 and so on."""

    name = "sparse_categorical_crossentropy"
    # Keras' second argument is `ignore_class`.
    label_smoothing: float = field(default=0.0, kw_only=True)


@public
@strict
@dataclass
class BinaryCrossentropy(Loss):
    """For labels that are 0 or 1."""

    name = "binary_crossentropy"


_BY_NAME: dict[str, type[Loss]] = {
    cls.name: cls for cls in (CategoricalCrossentropy, SparseCategoricalCrossentropy, BinaryCrossentropy)
}


def as_loss(value: object) -> Loss:
    if isinstance(value, Loss):
        return value
    if isinstance(value, dict):
        return rebuild(value, *_BY_NAME.values())
    return _BY_NAME[one_of(value, "loss", _BY_NAME)]()
