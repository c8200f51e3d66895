"""What a callback is, with Keras' hooks."""

from typing import TYPE_CHECKING

from ..errors import InputError
from ..public import public
from .history import Logs

if TYPE_CHECKING:
    from ..keras_api.sequential import Sequential


@public
class Callback:
    """Subclass it to act during a fit. Set `self.model.stop_training = True` to end the fit.

    Attributes
    ----------
    model : Sequential
        The model in training. The fit sets it before the first hook runs.
    params : dict of str to int
        The fit's "epochs", "initial_epoch", and "steps" in an epoch.

    Examples
    --------
    >>> import broodnet as bn
    >>> class StopAfterThree(bn.Callback):
    ...     def on_epoch_end(self, epoch, logs):
    ...         self.model.stop_training = epoch == 2
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> model.fit(x, y, epochs=100, callbacks=[StopAfterThree()], verbose=0, seed=0).epoch
    [0, 1, 2]
    """

    model: "Sequential" = None  # type: ignore[assignment]  # A fit sets it before any hook runs.
    params: dict[str, int]

    def on_train_begin(self, logs: Logs[float]) -> None:
        """Runs before the first epoch.

        Parameters
        ----------
        logs : dict
            Empty, as in Keras.
        """

    def on_epoch_begin(self, epoch: int, logs: Logs[float]) -> None:
        """Runs before each epoch.

        Parameters
        ----------
        epoch : int
            The epoch, counting from 0.
        logs : dict
            Empty, as in Keras.
        """

    def on_block_end(self) -> None:
        """Runs after each call to the engine: once an epoch, or about ten times a second in long ones."""

    def on_epoch_end(self, epoch: int, logs: Logs[float]) -> None:
        """Runs after each epoch and its validation.

        Parameters
        ----------
        epoch : int
            The epoch, counting from 0.
        logs : dict of str to float
            The epoch's measures, such as "loss" and "val_loss". Whatever is added goes into the history.
        """

    def on_train_end(self, logs: Logs[float]) -> None:
        """Runs after the last epoch, unless the fit broke off.

        Parameters
        ----------
        logs : dict of str to float
            The last epoch's measures.
        """

    def close(self) -> None:
        """Runs last, also after an error or an interrupt."""


def checked_callbacks(callbacks: object) -> list[Callback]:
    if not callbacks:
        return []
    checked = []
    for callback in callbacks if isinstance(callbacks, list | tuple) else [callbacks]:
        if not isinstance(callback, Callback):
            raise InputError(f"`callbacks` must hold broodnet's callbacks, not {type(callback).__name__}.")
        for name in dir(callback):
            if name.startswith("on_") and name.endswith(("_begin", "_end")) and not hasattr(Callback, name):
                raise InputError(
                    f"`callbacks` can't use {name}, since epochs run compiled. Use on_epoch_end."
                )
            if name in ("set_model", "set_params"):
                raise InputError(
                    f"`callbacks` can't use {name}. Read `self.model` and `self.params` in on_train_begin."
                )
        checked.append(callback)
    return checked
