"""What every optimiser has: checked options, and a learning rate that may follow a schedule."""

from dataclasses import KW_ONLY, InitVar, dataclass, field

from ..aliases import State
from ..arguments import flag, number
from ..errors import InputError
from .schedules import SCHEDULES, LearningRateSchedule
from .settings import Setting, rebuild

_LEAST_EPSILON = 1e-30  # It guards a division, so it must stay above zero in float32.


class LearningRate:
    """An option that takes a number or a schedule and, as in Keras, always reads as the present number."""

    def __init__(self, default: float) -> None:
        self.default = default

    def __get__(self, optimizer: "Optimizer | None", owner: type) -> float:
        return self.default if optimizer is None else optimizer.__dict__["learning_rate"]

    def __set__(self, optimizer: "Optimizer", rate: float | LearningRateSchedule | State) -> None:
        if isinstance(rate, dict):
            rate = rebuild(rate, *SCHEDULES)
        if isinstance(rate, LearningRateSchedule):
            optimizer.schedule = rate
            optimizer.follow_schedule(0)
        elif optimizer.schedule:
            raise InputError(
                "`learning_rate` follows a schedule, so neither `ReduceLROnPlateau` nor anything else can "
                "set it. Give the optimiser a number instead."
            )
        else:
            vars(optimizer)["learning_rate"] = rate


@dataclass
class Optimizer(Setting):
    """`lr` is the older spelling of `learning_rate`. `weight_decay` is decoupled, as in AdamW."""

    learning_rate: LearningRate = LearningRate(0.001)
    _: KW_ONLY
    lr: InitVar[float | LearningRateSchedule | None] = None
    weight_decay: float = 0.0
    schedule: LearningRateSchedule | None = field(default=None, init=False, repr=False)

    def __post_init__(self, lr: float | LearningRateSchedule | None) -> None:
        if lr is not None:
            if self.schedule or self.learning_rate != type(self).learning_rate:
                raise InputError("Give `learning_rate` or `lr`, not both.")
            self.learning_rate = lr
        if self.weight_decay is None:
            self.weight_decay = 0.0
        for name, value in self.options().items():
            if name == "nesterov":
                setattr(self, name, flag(value, name))
            elif name in ("beta_1", "beta_2", "momentum", "rho"):
                setattr(self, name, number(value, name, below=1))
            elif name == "epsilon":
                setattr(self, name, number(value, name, least=_LEAST_EPSILON))
            elif not (name == "learning_rate" and self.schedule):
                setattr(self, name, number(value, name))

    def options(self) -> State:
        options = super().options()
        schedule = options.pop("schedule")
        return options | {"learning_rate": schedule} if schedule else options

    def follow_schedule(self, steps: int) -> None:
        """Bring `learning_rate` up to date, if it follows a schedule. A fit does this after each epoch.

        Parameters
        ----------
        steps : int
            The number of steps taken so far.
        """
        if self.schedule:
            vars(self)["learning_rate"] = float(self.schedule(steps))


# Callbacks read and set `optimizer.lr`. As a class member it would be taken for the option's default.
Optimizer.lr = property(  # type: ignore[attr-defined]
    lambda self: self.learning_rate, lambda self, rate: setattr(self, "learning_rate", rate)
)
