"""The progress of a step-by-step fit."""

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING

from ..progress import progress_bar
from .history import Logs
from .hooks import Callback

if TYPE_CHECKING:
    from tqdm import tqdm


def log_line(logs: Mapping[str, object]) -> str:
    # A callback may log anything.
    return ", ".join(f"{name} {value:.4g}" for name, value in logs.items() if isinstance(value, float | Real))


class EpochProgress(Callback):
    _bar: "tqdm | None" = None

    def on_train_begin(self, logs: Logs[float]) -> None:
        self._bar = progress_bar(
            total=self.params["epochs"], initial=self.params["initial_epoch"], unit="epoch"
        )

    def on_epoch_end(self, epoch: int, logs: Logs[float]) -> None:
        if self._bar is not None:
            self._bar.postfix = log_line(logs)
            self._bar.update()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
