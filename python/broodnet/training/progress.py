"""The one progress bar."""

import sys
from numbers import Real
from typing import Any

from ..arguments import whole_number
from .history import Logs
from .hooks import Callback


def progress_bar(**options: Any) -> Any:
    from tqdm import tqdm

    # A log file keeps every redraw, so it gets few.
    return tqdm(file=sys.stderr, mininterval=0.1 if sys.stderr.isatty() else 2, **options)


def is_verbose(verbose: Any) -> bool:
    if isinstance(verbose, bool) or verbose is None:
        return bool(verbose)
    return verbose == "auto" or whole_number(verbose, "verbose", 0) > 0


def log_line(logs: dict[str, Any]) -> str:
    # A callback may log anything.
    return ", ".join(f"{name} {value:.4g}" for name, value in logs.items() if isinstance(value, float | Real))


class EpochProgress(Callback):
    _bar: Any = None

    def on_train_begin(self, logs: Logs) -> None:
        self._bar = progress_bar(
            total=self.params["epochs"], initial=self.params["initial_epoch"], unit="epoch"
        )

    def on_epoch_end(self, epoch: int, logs: Logs) -> None:
        self._bar.postfix = log_line(logs)
        self._bar.update()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
