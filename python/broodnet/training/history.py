"""The record of a fit."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from ..aliases import State
from ..public import public

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Old scripts say `acc`, and ask for "mae" but read "mean_absolute_error", or the reverse.
_SYNONYMS = {
    "acc": "accuracy",
    "mae": "mean_absolute_error",
    "mean_absolute_error": "mae",
    "mse": "mean_squared_error",
    "mean_squared_error": "mse",
    # Keras 2 kept these in lower case, however `compile` got them.
    "auc": "AUC",
    "precision": "Precision",
    "recall": "Recall",
}
_OTHER_NAMES = {prefix + name: prefix + other for prefix in ("", "val_") for name, other in _SYNONYMS.items()}


def spellings(name: str) -> tuple[str, str]:
    return name, _OTHER_NAMES.get(name, name)


Value = TypeVar("Value")


class Logs(dict[str, Value]):
    """A dict that answers to the short and the long name of a metric."""

    def __missing__(self, key: str) -> Value:
        if key in self:
            return self[_OTHER_NAMES[key]]
        raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        if super().__contains__(key):
            return True
        return key in _OTHER_NAMES and super().__contains__(_OTHER_NAMES[str(key)])

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default


@public
@dataclass
class History:
    """The record of a fit, which `Sequential.fit` returns.

    Parameters
    ----------
    history : dict of str to list of float, default=empty
        Each measure's value after each of the epochs in `epoch`. In a fit's record, "acc" also finds
        "accuracy", and the short and long names of "mae" and "mse" find each other. "auc", "precision"
        and "recall" find "AUC", "Precision" and "Recall".
    epoch : list of int, default=empty
        The finished epochs, counting from 0.
    params : dict of str to int, default=empty
        The fit's "epochs", "initial_epoch", and "steps" in an epoch.

    Attributes
    ----------
    history, epoch, params
        As above.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> history = model.fit(x, y, epochs=30, verbose=0, seed=0)
    >>> list(history.history), history.epoch[-1]
    (['accuracy', 'loss'], 29)
    """

    history: Logs[list[float]] = field(default_factory=Logs)
    epoch: list[int] = field(default_factory=list)
    params: dict[str, int] = field(default_factory=dict)

    def record(self, epoch: int, logs: Logs[float]) -> None:
        """Add a finished epoch.

        Parameters
        ----------
        epoch : int
            The epoch, counting from 0.
        logs : dict of str to float
            Each measure's value.
        """
        self.epoch.append(epoch)
        for name, value in logs.items():
            self.history.setdefault(name, []).append(value)

    def plot(self) -> "Figure":
        """Draw each measure for training and validation.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that was drawn on.
        """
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
