"""The three cross-entropy losses. As in Keras, each is computed from the last layer's logits."""

from dataclasses import dataclass, field

from ...arguments import flag, number
from ...errors import InputError
from ...public import public
from ..settings import strict
from .loss import Loss


@dataclass
class Crossentropy(Loss):
    from_logits: bool = False
    label_smoothing: float = 0.0

    def __post_init__(self) -> None:
        self.from_logits = flag(self.from_logits, "from_logits")
        self.label_smoothing = number(self.label_smoothing, "label_smoothing", below=1)

    def check_output(self, units: int, activation: str) -> None:
        binary = isinstance(self, BinaryCrossentropy)
        if units == 1 and (not binary or activation == "softmax"):
            raise InputError(
                'A single output unit needs `activation` "sigmoid" and `loss` "binary_crossentropy". '
                'Use those, or give the last layer one unit for each class. For amounts, use `loss` "mse".'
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
class CategoricalCrossentropy(Crossentropy):
    """The log loss for labels with one column per class.

    Parameters
    ----------
    from_logits : bool, default=False
        Whether the network ends in logits, with no sigmoid or softmax.
    label_smoothing : float, default=0.0
        How far the labels are moved towards equal shares: at least 0 and below 1.

    Attributes
    ----------
    name : str
        The name by which `compile` also takes this loss.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(4, activation="softmax")])
    >>> model.compile("adam", bn.CategoricalCrossentropy())
    >>> round(model.evaluate([[0]], [[0, 0, 1, 0]], verbose=0), 3)  # log(4), for a guess
    1.386
    """

    name = "categorical_crossentropy"


@public
@strict
@dataclass
class SparseCategoricalCrossentropy(Crossentropy):
    """The log loss for labels that are class codes 0, 1, 2 and so on.

    Parameters
    ----------
    from_logits : bool, default=False
        Whether the network ends in logits, with no sigmoid or softmax.
    label_smoothing : float, default=0.0
        How far the labels are moved towards equal shares: at least 0 and below 1.

    Attributes
    ----------
    name : str
        The name by which `compile` also takes this loss.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(4, activation="softmax")])
    >>> model.compile("adam", bn.SparseCategoricalCrossentropy())
    >>> round(model.evaluate([[0]], [2], verbose=0), 3)  # log(4), for a guess
    1.386
    """

    name = "sparse_categorical_crossentropy"
    # Keras' second argument is `ignore_class`.
    label_smoothing: float = field(default=0.0, kw_only=True)


@public
@strict
@dataclass
class BinaryCrossentropy(Crossentropy):
    """The log loss for labels that are 0 or 1.

    Parameters
    ----------
    from_logits : bool, default=False
        Whether the network ends in logits, with no sigmoid or softmax.
    label_smoothing : float, default=0.0
        How far the labels are moved towards equal shares: at least 0 and below 1.

    Attributes
    ----------
    name : str
        The name by which `compile` also takes this loss.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1, activation="sigmoid")])
    >>> model.compile("adam", bn.BinaryCrossentropy())
    >>> round(model.evaluate([[0]], [1], verbose=0), 3)  # log(2), for a guess
    0.693
    """

    name = "binary_crossentropy"
