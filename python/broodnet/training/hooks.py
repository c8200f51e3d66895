"""What a callback is, with Keras' hooks."""

from typing import TYPE_CHECKING

from ..errors import InputError
from ..public import public
from .history import Logs

if TYPE_CHECKING:
    from ..keras_api.sequential import Sequential


@public
class Callback:
    """Subclass it to act during a fit. Set `self.model.stop_training = True` to end the fit."""

    model: "Sequential" = None  # type: ignore[assignment]  # A fit sets it before any hook runs.
    params: dict[str, int]

    def on_train_begin(self, logs: Logs[float]) -> None: ...

    def on_epoch_begin(self, epoch: int, logs: Logs[float]) -> None: ...

    def on_block_end(self) -> None:
        """Runs after each call to the engine: once an epoch, or about ten times a second in long ones."""

    def on_epoch_end(self, epoch: int, logs: Logs[float]) -> None: ...

    def on_train_end(self, logs: Logs[float]) -> None: ...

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
