"""The ready-made callbacks, with Keras' names, options and defaults."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..aliases import PathLike
from ..arguments import flag, number, one_of, suggestion, whole_number
from ..engines import tensorflow_engine
from ..errors import InputError
from ..messages import note
from ..network.metrics import ACCURACIES
from ..network.settings import strict
from ..public import public
from ..training.history import Logs
from ..training.hooks import Callback
from ..writing import writable_path

if TYPE_CHECKING:
    import numpy as np

    from .sequential import Sequential


@public
@strict
class LambdaCallback(Callback):
    """A callback made of functions, such as `on_epoch_end=lambda epoch, logs: ...`."""

    def __init__(
        self,
        on_epoch_begin: Callable[..., object] | None = None,
        on_epoch_end: Callable[..., object] | None = None,
        on_train_begin: Callable[..., object] | None = None,
        on_train_end: Callable[..., object] | None = None,
    ) -> None:
        hooks = {
            "on_epoch_begin": on_epoch_begin,
            "on_epoch_end": on_epoch_end,
            "on_train_begin": on_train_begin,
            "on_train_end": on_train_end,
        }
        for name, hook in hooks.items():
            if hook is not None:
                setattr(self, name, hook)


class _Monitor(Callback):
    monitor: str
    mode: str
    verbose: int
    min_delta: float = 0.0

    def on_train_begin(self, logs: Logs[float]) -> None:
        self.best: float | None = None
        self.wait = 0

    def __post_init__(self) -> None:
        one_of(self.mode, "mode", ("auto", "min", "max"))
        self.min_delta = abs(number(self.min_delta, "min_delta", least=-math.inf))
        self.check()

    def check(self) -> None: ...

    def _current(self, logs: Logs[float]) -> float:
        value = logs.get(self.monitor)
        if value is None:
            raise InputError(
                f"{type(self).__name__} can't `monitor` {self.monitor!r}: the fit has {', '.join(logs)}."
                + (suggestion(self.monitor, logs) if "val_loss" in logs else "")
                + " Validation needs `validation_split` or `validation_data`; accuracy needs `metrics`."
            )
        return value

    def _beats(self, value: float, other: float | None) -> bool:
        measure = self.monitor.removeprefix("val_")
        if self.mode == "auto" and measure not in ("loss", *ACCURACIES):
            raise InputError(
                f"{type(self).__name__} can't tell which way {self.monitor!r} improves. "
                'Set `mode` to "min" or "max".'
            )
        if other is None:
            return True
        rising = self.mode == "max" or (self.mode == "auto" and measure != "loss")
        gain = value - other if rising else other - value
        return gain > self.min_delta

    def _say(self, epoch: int, news: str) -> None:
        if self.verbose:
            note(f"Epoch {epoch + 1}: {news}.")


@public
@strict
@dataclass
class EarlyStopping(_Monitor):
    """Ends the fit when `monitor` has not improved for `patience` epochs."""

    monitor: str = "val_loss"
    min_delta: float = 0.0
    patience: int = 0
    verbose: int = 0
    mode: str = "auto"
    baseline: float | None = None
    restore_best_weights: bool = False
    start_from_epoch: int = 0

    def check(self) -> None:
        self.patience = whole_number(self.patience, "patience", 0)
        self.start_from_epoch = whole_number(self.start_from_epoch, "start_from_epoch", 0)
        self.restore_best_weights = flag(self.restore_best_weights, "restore_best_weights")
        if self.baseline is not None:
            self.baseline = number(self.baseline, "baseline")

    def on_train_begin(self, logs: Logs[float]) -> None:
        super().on_train_begin(logs)
        self.stopped_epoch = self.best_epoch = 0
        self.best_weights: list[np.ndarray] | None = None

    def on_epoch_end(self, epoch: int, logs: Logs[float]) -> None:
        current = self._current(logs)
        if epoch < self.start_from_epoch:
            return
        self.wait += 1
        if self._beats(current, self.best):
            self.best = current
            self.best_epoch = epoch
            if self.restore_best_weights:
                self.best_weights = self.model.get_weights()
            if self._beats(current, self.baseline):
                self.wait = 0
        elif self.wait >= self.patience and epoch > 0:
            self.stopped_epoch = epoch
            self.model.stop_training = True
            self._say(epoch, "early stopping")

    def on_train_end(self, logs: Logs[float]) -> None:
        if self.best_weights is not None:
            self.model.set_weights(self.best_weights)


@public
@strict
@dataclass
class ReduceLROnPlateau(_Monitor):
    """Multiplies the learning rate by `factor` when `monitor` has not improved for `patience` epochs."""

    monitor: str = "val_loss"
    factor: float = 0.1
    patience: int = 10
    verbose: int = 0
    mode: str = "auto"
    min_delta: float = 1e-4
    cooldown: int = 0
    min_lr: float = 0.0

    def check(self) -> None:
        self.factor = number(self.factor, "factor", below=1)
        self.min_lr = number(self.min_lr, "min_lr")
        self.patience = whole_number(self.patience, "patience", 0)
        self.cooldown = whole_number(self.cooldown, "cooldown", 0)

    def on_train_begin(self, logs: Logs[float]) -> None:
        super().on_train_begin(logs)
        self._cooling = 0

    def on_epoch_end(self, epoch: int, logs: Logs[float]) -> None:
        current = self._current(logs)
        optimizer = self.model.optimizer
        assert optimizer is not None  # Only a compiled model trains.
        logs["learning_rate"] = optimizer.learning_rate
        if self._cooling:
            self._cooling -= 1
            self.wait = 0
        if self._beats(current, self.best):
            self.best = current
            self.wait = 0
        elif not self._cooling:
            self.wait += 1
            if self.wait >= self.patience and optimizer.learning_rate > self.min_lr:
                optimizer.learning_rate = max(optimizer.learning_rate * self.factor, self.min_lr)
                self._cooling = self.cooldown
                self.wait = 0
                self._say(epoch, f"the learning rate falls to {optimizer.learning_rate:.4g}")


@public
@strict
@dataclass
class ModelCheckpoint(_Monitor):
    """Saves the model after each epoch, or each best one. `filepath` may hold `{epoch}` or `{val_loss}`.

    Keras' formats are slow to write, so the newest state waits in memory until the fit ends or breaks off.
    """

    filepath: PathLike
    monitor: str = "val_loss"
    verbose: int = 0
    save_best_only: bool = False
    save_weights_only: bool = False
    mode: str = "auto"
    save_freq: str = "epoch"

    def check(self) -> None:
        one_of(self.save_freq, "save_freq", ("epoch",))
        if flag(self.save_weights_only, "save_weights_only"):
            raise InputError("`save_weights_only` is not supported. Save the whole model, and load that.")
        self.save_best_only = flag(self.save_best_only, "save_best_only")
        self.best = None
        self._waiting: tuple[str, Sequential] | None = None

    def on_train_begin(self, logs: Logs[float]) -> None:
        # `best` outlives a fit, so that a second one does not overwrite a better file.
        # What would stop the save is found now, not after the training.
        if "{" not in str(self.filepath):
            _make_room(self.filepath)
        if self.model.saves_as_keras(self.filepath):
            tensorflow_engine()

    def on_epoch_end(self, epoch: int, logs: Logs[float]) -> None:
        if self.save_best_only:
            current = self._current(logs)
            if not self._beats(current, self.best):
                return
            self.best = current
        try:
            path = str(self.filepath).format_map(Logs(logs, epoch=epoch + 1))
        except (KeyError, ValueError, IndexError) as error:
            raise InputError(
                f"`filepath` can name only epoch, {', '.join(logs)} in braces: {error}."
            ) from None
        if self._waiting and self._waiting[0] != path:
            self.close()
        _make_room(path)
        self._say(epoch, f"saving the model to {path}")
        if self.model.saves_as_keras(path):
            self._waiting = path, self.model.copy()
        else:
            self.model.save(path)

    def close(self) -> None:
        if self._waiting:
            path, model = self._waiting
            self._waiting = None
            model.save(path)


def _make_room(path: PathLike) -> None:
    """Make the folder, as Keras does. If that fails, `writable_path` says what is wrong."""
    with suppress(OSError):
        Path(path).expanduser().parent.mkdir(parents=True, exist_ok=True)
    writable_path(path)
