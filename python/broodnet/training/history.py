"""The record of a fit."""

from dataclasses import dataclass, field
from typing import Any

# Old scripts say `acc`.
_OLD_NAMES = {"acc": "accuracy", "val_acc": "val_accuracy"}


class Logs(dict[str, Any]):
    """A dict that answers to both spellings of accuracy."""

    def __missing__(self, key: str) -> Any:
        if key in self:
            return self[_OLD_NAMES[key]]
        raise KeyError(key)

    def __contains__(self, key: Any) -> bool:
        return super().__contains__(key) or super().__contains__(_OLD_NAMES.get(key))

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default


@dataclass
class History:
    """`history` maps each measure to its value after each of the epochs in `epoch`."""

    history: Logs = field(default_factory=Logs)
    epoch: list[int] = field(default_factory=list)
    params: dict[str, int] = field(default_factory=dict)

    def record(self, epoch: int, logs: Logs) -> None:
        self.epoch.append(epoch)
        for name, value in logs.items():
            self.history.setdefault(name, []).append(value)

    def plot(self) -> Any:
        """Draw each measure for training and validation, and return the matplotlib figure."""
        from ..plots import plot_history

        return plot_history(self)

    def __repr__(self) -> str:
        last = ", ".join(f"{name} {each[-1]:.4g}" for name, each in self.history.items() if "loss" in name)
        return f"<History of {len(self.epoch)} epochs: {last}>"
