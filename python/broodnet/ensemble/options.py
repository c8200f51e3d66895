"""The user's say on the size of the ensemble and the length of its training."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from numbers import Real

from ..arguments import number, one_of, whole_number
from ..errors import InputError
from .efforts import EFFORTS

MOST_FOLDS = MOST_REPEATS = 100


def _layer_sizes(value: object) -> tuple[int, ...]:
    sizes = [value] if isinstance(value, Real) else value
    if isinstance(sizes, str | dict | set) or not isinstance(sizes, Collection):
        raise InputError(f"`hidden` must give the units of each hidden layer, such as 64, 64, not {value!r}.")
    return tuple(whole_number(units, "hidden") for units in sizes)


def _learning_rate(value: object) -> float:
    rate = number(value, "learning_rate")
    if rate == 0:
        raise InputError("`learning_rate` must be above 0.")
    return rate


_CHECKS: dict[str, Callable[[object], object]] = {
    "hidden": _layer_sizes,
    "epochs": lambda value: whole_number(value, "epochs"),
    "dropout": lambda value: number(value, "dropout", below=1),
    "learning_rate": _learning_rate,
    "weight_decay": lambda value: number(value, "weight_decay"),
    "batch_size": lambda value: whole_number(value, "batch_size"),
    "folds": lambda value: whole_number(value, "folds", 2, MOST_FOLDS),
}


@dataclass(frozen=True)
class TrainingOptions:
    """What is None, the recipe adapts to the table. `repeats` trains it all again on other folds."""

    effort: str = "normal"
    hidden: tuple[int, ...] | None = None
    epochs: int | None = None
    dropout: float | None = None
    learning_rate: float | None = None
    weight_decay: float | None = None
    batch_size: int | None = None
    folds: int | None = None
    repeats: int = 1

    def __post_init__(self) -> None:
        one_of(self.effort, "effort", tuple(EFFORTS))
        for name, check in _CHECKS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, check(value))
        object.__setattr__(self, "repeats", whole_number(self.repeats, "repeats", 1, MOST_REPEATS))
