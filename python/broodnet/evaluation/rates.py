"""A measured proportion with its uncertainty."""

from dataclasses import dataclass
from typing import Self

from ..arguments import number
from .statistics import exact_interval


@dataclass(frozen=True)
class Rate:
    """A proportion and its exact 95% interval. The value is None when there were no rows to measure on."""

    value: float | None
    lower: float
    upper: float

    @classmethod
    def of(cls, hits: float, trials: float, slack: float = 0) -> Self:
        """`slack` widens the interval for that many hits more or fewer."""
        lower = exact_interval(max(hits - slack, 0), trials)[0]
        upper = exact_interval(min(hits + slack, trials), trials)[1]
        return cls(float(hits / trials) if trials else None, lower, upper)

    @classmethod
    def from_dict(cls, state: dict[str, float | None]) -> Self:
        if state["value"] is None:
            return cls(None, 0.0, 1.0)
        return cls(*(number(state[name], name) for name in ("value", "lower", "upper")))

    def __str__(self) -> str:
        if self.value is None:
            return "undefined"
        return f"{self.value:.3f} (95% interval {self.lower:.3f} to {self.upper:.3f})"
