"""The record of a fit."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from ..aliases import State
from ..public import public

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Old scripts say `acc`.
_OLD_NAMES = {"acc": "accuracy", "val_acc": "val_accuracy"}

Value = TypeVar("Value")


class Logs(dict[str, Value]):
    """A dict that answers to both spellings of accuracy."""

    def __missing__(self, key: str) -> Value:
        if key in self:
            return self[_OLD_NAMES[key]]
        raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        if super().__contains__(key):
            return True
        return key in _OLD_NAMES and super().__contains__(_OLD_NAMES[str(key)])

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default


@public
@dataclass
class History:
    """`history` maps each measure to its value after each of the epochs in `epoch`."""

    history: Logs[list[float]] = field(default_factory=Logs)
    epoch: list[int] = field(default_factory=list)
    params: dict[str, int] = field(default_factory=dict)

    def record(self, epoch: int, logs: Logs[float]) -> None:
        self.epoch.append(epoch)
        for name, value in logs.items():
            self.history.setdefault(name, []).append(value)

    def plot(self) -> "Figure":
        """Draw each measure for training and validation, and return the matplotlib figure."""
        from ..plots import plot_history

        return plot_history(self)

    # A pickle holds a built-in dict, so that it names no inner class.
    def __getstate__(self) -> State:
        return {**vars(self), "history": dict(self.history)}

    def __setstate__(self, state: State) -> None:
        vars(self).update(state)
        self.history = Logs(self.history)

    def __repr__(self) -> str:
        last = ", ".join(f"{name} {each[-1]:.4g}" for name, each in self.history.items() if "loss" in name)
        return f"<History of {len(self.epoch)} epochs: {last}>"
