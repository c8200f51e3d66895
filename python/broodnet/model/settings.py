"""A model's options as the user gave them. They are stored, so that a loaded model can be fitted again."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from ..aliases import Label, Seed, State
from ..columns.learning import Roles
from ..ensemble.options import TrainingOptions
from ..errors import InputError
from ..evaluation.thresholds import GivenGoal
from ..keras_api.sequential import Sequential
from ..network.kinds import Network
from ..progress import is_verbose
from ..tasks.task import TaskOptions
from ..threads import thread_count
from ..validation.own_folds import OwnFolds

OwnNetwork: TypeAlias = "Sequential | Network | Callable[..., object]"


class Runtime(NamedTuple):
    """Where and how loudly a model runs. None of it changes what the model has learned."""

    engine: str = "auto"
    n_jobs: int | None = None
    verbose: bool | int | str = "auto"

    @property
    def threads(self) -> int:
        return thread_count(self.n_jobs)

    @property
    def shows_progress(self) -> bool:
        return sys.stderr.isatty() if self.verbose == "auto" else is_verbose(self.verbose)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`Classifier` describes them."""

    effort: str = "normal"
    hidden: Iterable[int] | int | None = None
    epochs: int | None = None
    dropout: float | None = None
    learning_rate: float | None = None
    weight_decay: float | None = None
    batch_size: int | None = None
    folds: "int | str | OwnFolds | None" = None
    repeats: int = 1
    roles: Roles | None = None
    positive: Label | None = None
    class_weight: Mapping[Label, float] | str | None = None
    threshold: GivenGoal | None = None
    prevalence: float | Mapping[Label, float] | None = None
    network: "OwnNetwork | None" = None
    engine: str = "auto"
    n_jobs: int | None = None
    random_state: Seed = None
    verbose: bool | int | str = "auto"

    @property
    def runtime(self) -> Runtime:
        return Runtime(self.engine, self.n_jobs, self.verbose)

    @property
    def for_task(self) -> TaskOptions:
        return TaskOptions(self.positive, self.class_weight, self.threshold, self.prevalence)

    @property
    def has_own_folds(self) -> bool:
        return not isinstance(self.folds, Real | None)

    def for_training(self) -> TrainingOptions:
        given = {field.name: getattr(self, field.name) for field in fields(TrainingOptions)}
        if self.has_own_folds:
            del given["folds"]
        options = TrainingOptions(**given)
        if self.has_own_folds and options.repeats > 1:
            raise InputError("`repeats` deals the rows anew, which it can't do with your own `folds`.")
        if self.network is not None and (options.hidden is not None or options.dropout is not None):
            raise InputError(
                "`hidden` and `dropout` shape the default networks. Leave them out with `network`."
            )
        if self.network is not None and options.effort != "normal":
            raise InputError("`effort` chooses among the default members. Leave it out with `network`.")
        return options

    def to_dict(self, seed: int) -> State:
        """A generator is stored as the `seed` that was drawn from it. Own folds belong to one table."""
        folds = self.folds if isinstance(self.folds, Real | str) else None
        stored: State = {
            name: _storable(value) for name, value in (vars(self) | {"folds": folds, "network": None}).items()
        }
        if isinstance(self.random_state, np.random.RandomState):
            stored["random_state"] = seed
        if isinstance(self.network, Sequential):
            stored["network"] = {"sequential": self.network.to_dict() | {"weights": [], "moments": None}}
        else:
            # A function can't be stored, but the network that it built is in the ensemble.
            stored["network"] = None if self.network is None else {"keras": None}
        return stored

    @classmethod
    def from_dict(cls, stored: State, trained: Network | None) -> Self:
        """`trained` is the user's own network, if the ensemble has one."""
        options: State = {name: _restored(value) for name, value in stored.items() if name != "network"}
        if stored["network"] is not None:
            layers = stored["network"].get("sequential")
            options["network"] = Sequential.from_dict(layers) if layers else trained
        return cls(**options)


def _storable(value: object) -> object:
    """A mapping becomes pairs, since its keys may be numbers."""
    if isinstance(value, Mapping):
        return {"pairs": [[_storable(key), _storable(item)] for key, item in value.items()]}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [_storable(item) for item in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def _restored(value: object) -> object:
    if isinstance(value, dict):
        return {key: _restored(item) for key, item in value["pairs"]}
    return tuple(value) if isinstance(value, list) else value
