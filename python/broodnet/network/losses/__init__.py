"""Losses as data, and Keras' names for them."""

from ...arguments import one_of
from ...errors import InputError
from ..settings import rebuild, spelling
from .crossentropy import (
    BinaryCrossentropy,
    CategoricalCrossentropy,
    Crossentropy,
    SparseCategoricalCrossentropy,
)
from .deviance import LogLinkDeviance
from .loss import Loss
from .regression import Huber, MeanAbsoluteError, MeanSquaredError, RegressionLoss

__all__ = [
    "BinaryCrossentropy",
    "CategoricalCrossentropy",
    "Crossentropy",
    "Huber",
    "LogLinkDeviance",
    "Loss",
    "MeanAbsoluteError",
    "MeanSquaredError",
    "RegressionLoss",
    "SparseCategoricalCrossentropy",
]

KERAS_LOSSES: tuple[type[Loss], ...] = (
    CategoricalCrossentropy,
    SparseCategoricalCrossentropy,
    BinaryCrossentropy,
    MeanSquaredError,
    MeanAbsoluteError,
    Huber,
)
_BY_NAME = {kind.name: kind for kind in KERAS_LOSSES}
LOSS_SPELLINGS: dict[str, type[Loss]] = {
    **_BY_NAME,
    **{kind.__name__: kind for kind in KERAS_LOSSES},
    **dict.fromkeys(("mse", "MSE"), MeanSquaredError),
    **dict.fromkeys(("mae", "MAE"), MeanAbsoluteError),
    "huber_loss": Huber,
}


def as_loss(value: object) -> Loss:
    if isinstance(value, Loss):
        return value
    if isinstance(value, dict):
        return rebuild(value, *KERAS_LOSSES)
    kind = LOSS_SPELLINGS.get(spelling(value)) or _BY_NAME[one_of(value, "loss", _BY_NAME)]
    return kind()


def check_same_task(compiled: Loss, usual: Loss) -> None:
    """Refuse a user's `network` whose loss is for amounts where the target has classes, or the reverse."""
    if isinstance(compiled, RegressionLoss) != isinstance(usual, RegressionLoss):
        target = "amounts" if isinstance(usual, RegressionLoss) else "classes"
        raise InputError(
            f'`network` is compiled with the loss "{compiled.name}", which is not for {target}. '
            f'Compile it with "{usual.name}", or leave it uncompiled.'
        )
