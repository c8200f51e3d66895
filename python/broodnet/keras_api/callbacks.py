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
from ..network.metrics import ACCURACIES, ErrorMetric, name_of
from ..network.settings import strict
from ..public import public
from ..training.history import Logs, spellings
from ..training.hooks import Callback
from ..writing import writable_path

if TYPE_CHECKING:
    import numpy as np

    from .sequential import Sequential


@public
@strict
class LambdaCallback(Callback):
    """A callback made of functions, such as `on_epoch_end=lambda epoch, logs: ...`.

    Parameters
    ----------
    on_epoch_begin : callable, default=None
        Called with `(epoch, logs)` before each epoch.
    on_epoch_end : callable, default=None
        Called with `(epoch, logs)` after each epoch.
    on_train_begin : callable, default=None
        Called with `(logs)` before the first epoch.
    on_train_end : callable, default=None
        Called with `(logs)` after the last epoch.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> show = bn.LambdaCallback(on_epoch_end=lambda epoch, logs: print(epoch, list(logs)))
    >>> history = model.fit(x, y, callbacks=[show], verbose=0)
    0 ['accuracy', 'loss']
    """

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

    def check(self) -> None:
        """Check this kind of callback's own options, and bring them to their standard form."""

    def _current(self, logs: Logs[float]) -> float:
        value = logs.get(self.monitor)
        if value is None:
            raise InputError(
                f"{type(self).__name__} can't `monitor` {self.monitor!r}: the fit has {', '.join(logs)}."
                + (suggestion(self.monitor, logs) if "val_loss" in logs else "")
                + " Validation needs `validation_split` or `validation_data`; a metric needs `metrics`."
            )
        return value

    def _beats(self, value: float, other: float | None) -> bool:
        rising = self._rises()
        if other is None:
            return True
        gain = value - other if rising else other - value
        return gain > self.min_delta

    def _rises(self) -> bool:
        """Whether a higher value is the better one."""
        if self.mode != "auto":
            return self.mode == "max"
        measure = self.monitor.removeprefix("val_")
        if measure == "loss":
            return False
        for metric in self.model.metrics:
            if name_of(metric) in spellings(measure):
                return not isinstance(metric, ErrorMetric)
        if measure in ACCURACIES:
            return True
        raise InputError(
            f"{type(self).__name__} can't tell which way {self.monitor!r} improves. "
            'Set `mode` to "min" or "max".'
        )

    def _say(self, epoch: int, news: str) -> None:
        if self.verbose:
            note(f"Epoch {epoch + 1}: {news}.")


@public
@strict
@dataclass
class EarlyStopping(_Monitor):
    """Ends the fit when `monitor` has not improved for `patience` epochs.

    Parameters
    ----------
    monitor : str, default="val_loss"
        The measure to watch, by its name in the history.
    min_delta : float, default=0.0
        A change counts as an improvement only if it is larger than this.
    patience : int, default=0
        How many epochs without improvement to wait.
    verbose : int, default=0
        Above 0, say when the fit is stopped.
    mode : {"auto", "min", "max"}, default="auto"
        Which way is better. "auto" knows the loss and the `metrics` of `compile`.
    baseline : float, default=None
        An improvement restarts the wait only if it also beats this value.
    restore_best_weights : bool, default=False
        Whether the model ends with the weights of its best epoch.
    start_from_epoch : int, default=0
        How many epochs pass before the watch begins.

    Attributes
    ----------
    best : float or None
        The best value of `monitor` so far.
    best_epoch : int
        Its epoch, counting from 0.
    stopped_epoch : int
        The epoch after which the fit was stopped, or 0.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> stop = bn.EarlyStopping(monitor="accuracy", patience=20)
    >>> history = model.fit(x, y, epochs=1000, callbacks=[stop], verbose=0, seed=0)
    >>> stop.best, stop.stopped_epoch - stop.best_epoch
    (1.0, 20)
    """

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
    """Multiplies the learning rate by `factor` when `monitor` has not improved for `patience` epochs.

    Parameters
    ----------
    monitor : str, default="val_loss"
        The measure to watch, by its name in the history.
    factor : float, default=0.1
        At least 0 and below 1.
    patience : int, default=10
        How many epochs without improvement to wait.
    verbose : int, default=0
        Above 0, say when the rate falls.
    mode : {"auto", "min", "max"}, default="auto"
        Which way is better. "auto" knows the loss and the `metrics` of `compile`.
    min_delta : float, default=1e-4
        A change counts as an improvement only if it is larger than this.
    cooldown : int, default=0
        How many epochs pass after a fall before the wait begins again.
    min_lr : float, default=0.0
        The rate never falls below this.

    Attributes
    ----------
    best : float or None
        The best value of `monitor` so far.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> halve = bn.ReduceLROnPlateau(monitor="loss", factor=0.5, patience=5, min_delta=1)
    >>> history = model.fit(x, y, epochs=12, callbacks=[halve], verbose=0, seed=0)
    >>> model.optimizer.learning_rate
    0.025
    """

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
    """Saves the model after each epoch, or each best one.

    Keras' formats are slow to write, so the newest state waits in memory until the fit ends or breaks off.

    Parameters
    ----------
    filepath : str or path
        Where to save, as for `Sequential.save`. It may hold `{epoch}`, counting from 1, or a measure such
        as `{val_loss}`. Folders are made as needed.
    monitor : str, default="val_loss"
        The measure to watch, by its name in the history.
    verbose : int, default=0
        Above 0, say when the model is saved.
    save_best_only : bool, default=False
        Whether to save only when `monitor` improves.
    save_weights_only : bool, default=False
        Only False is supported.
    mode : {"auto", "min", "max"}, default="auto"
        Which way is better. "auto" knows the loss and the `metrics` of `compile`.
    save_freq : str, default="epoch"
        Only "epoch" is supported.

    Attributes
    ----------
    best : float or None
        With `save_best_only`, the best value of `monitor` in any fit so far.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> save = bn.ModelCheckpoint("epoch-{epoch}.brood")
    >>> history = model.fit(x, y, callbacks=[save], verbose=0)
    >>> bn.load("epoch-1.brood")
    <Sequential 'sequential': Dense>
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
