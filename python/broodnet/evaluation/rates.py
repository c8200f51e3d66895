"""A measured proportion with its uncertainty."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arguments import number
from .effective import Sampling
from .statistics import exact_interval


@dataclass(frozen=True)
class Rate:
    """A proportion and its 95% interval. The value is None when there were no rows to measure on."""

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
    def among(cls, is_hit: np.ndarray, rows: np.ndarray, sampling: Sampling, slack: float = 0) -> Self:
        """The share of hits in the `rows` of a mask, with the exact interval for their effective number."""
        is_hit = is_hit[rows]
        sampling = sampling.take(rows)
        if sampling.is_simple or not len(is_hit):
            return cls.of(int(is_hit.sum()), len(is_hit), slack)
        weights = sampling.weights_of(len(is_hit))
        count = sampling.effective_count(is_hit)
        scale = count / weights.sum()
        return cls.of(min(weights[is_hit].sum() * scale, count), count, slack * scale)

    @classmethod
    def from_dict(cls, state: dict[str, float | None]) -> Self:
        if state["value"] is None:
            return cls(None, 0.0, 1.0)
        return cls(*(number(state[name], name) for name in ("value", "lower", "upper")))

    def __str__(self) -> str:
        if self.value is None:
            return "undefined"
        return f"{self.value:.3f} (95% interval {self.lower:.3f} to {self.upper:.3f})"


def rates_of_calls(
    is_positive: np.ndarray,
    is_called: np.ndarray,
    sampling: Sampling,
    slack: tuple[float, float] = (0, 0),
) -> dict[str, Rate]:
    """`slack` is how many positive and negative rows might as well have been called otherwise."""
    return {
        "sensitivity": Rate.among(is_called, is_positive, sampling, slack[0]),
        "specificity": Rate.among(~is_called, ~is_positive, sampling, slack[1]),
        "precision": Rate.among(is_positive, is_called, sampling, max(slack) / 2),
    }
