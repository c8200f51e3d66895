"""Predicting a number. A prediction is the mean, in the user's own unit."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Self

import numpy as np

from ..aliases import State, Vector
from ..errors import InputError, warn
from ..evaluation.regression import RegressionEvaluation
from ..messages import listed, plural
from ..network.final_form import Amounts
from ..network.losses import LogLinkDeviance, Loss, MeanSquaredError
from ..storage.checks import finite
from .amounts import plausible_range, read_amounts
from .mixing import fit_mix
from .task import Blend, Head, Outcomes, Task, TaskOptions

_STRATA = 5
_MOST_BLEND_ROWS = 200_000
_LEAST_SKEW = 0.7  # From here, some members of a target without negatives learn its logarithm's mean.
_POWER = 1.3  # Of the Tweedie deviance: between counts and costs.
_CEILING = 2  # An exponential stops at this many times the largest target.


@dataclass(frozen=True)
class Regression(Task[RegressionEvaluation]):
    """The networks learn `(target - shift) / scale`, cut to the range from `least` to `most`."""

    kind = "regressor"
    loss_name = "RMSE"
    target_dtype = prediction_dtype = np.float64

    shift: float
    scale: float
    least: float
    most: float
    edges: tuple[float, ...] = ()  # Between the strata. They serve the fit alone.

    @classmethod
    def learn(cls, y: Vector, weights: np.ndarray | None, options: TaskOptions) -> tuple[Self, np.ndarray]:
        for option in fields(options):
            if getattr(options, option.name) is not None:
                name = "A goal for a threshold" if option.name == "threshold" else f"`{option.name}`"
                raise InputError(f"{name} is about classes. Leave it out to predict a number.")
        targets = read_amounts(y, "y")
        is_used = ~np.isnan(targets) if weights is None else ~np.isnan(targets) & (weights > 0)
        if (count := int(is_used.sum())) < 2:
            raise InputError(
                f"`y` has {count} {plural('sample', count)} with a value. A fit needs at least two."
            )
        least, most = plausible_range(targets[is_used])
        if len(slips := np.flatnonzero(is_used & ((targets < least) | (targets > most)))):
            warn(
                f"`y` is so far from all other values in {plural('row', len(slips))} {listed(slips + 1)} "
                f"({listed(targets[slips])}) that the model learns the nearest of those instead. "
                "Scores count it as it is, so mend it if it is a mistake."
            )
        return cls.of(targets[is_used].clip(least, most)), targets

    @classmethod
    def of(cls, amounts: np.ndarray) -> Self:
        least = float(amounts.min())
        scale = float(amounts.std()) or 1.0
        skew = (((amounts - amounts.mean()) / scale) ** 3).mean()
        # A logarithm needs a true zero, and has little to bend where that is far away.
        is_ratio = 0 <= least < 3 * scale and skew > _LEAST_SKEW
        edges = np.quantile(amounts, np.arange(1, _STRATA) / _STRATA, method="lower")
        # Where most rows have the largest value, the rest are the other stratum.
        below_top = amounts[amounts < amounts.max()].max(initial=least)
        edges = np.unique(np.minimum(edges, below_top))
        return cls(
            0.0 if is_ratio else float(amounts.mean()), scale, least, float(amounts.max()), tuple(edges)
        )

    def encode(self, y: Vector, argument: str = "y") -> np.ndarray:
        return read_amounts(y, argument)

    def is_known(self, targets: np.ndarray) -> np.ndarray:
        return ~np.isnan(targets)

    def strata(self, targets: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.edges, targets)

    @property
    def width(self) -> int:
        return 1

    def heads(self, outcomes: Outcomes) -> list[Head]:
        mean = self.constant(outcomes)
        linear = Head(1, "linear", MeanSquaredError(), mean)
        if self.shift or self.least < 0 or mean <= 0:
            return [linear]
        ceiling = _CEILING * self.most / self.scale
        return [linear, Head(1, "linear", LogLinkDeviance(_POWER), np.log(mean), ceiling)]

    def loss_for(self, units: int) -> Loss:
        if units != 1:
            raise InputError(f"`network` has {units} output units. To predict a number, end it with one.")
        return MeanSquaredError()

    def training_labels(self, targets: np.ndarray, loss: Loss, units: int) -> np.ndarray:
        return self.standardised(targets)[:, None].astype(np.float32)

    def training_weights(self, outcomes: Outcomes) -> np.ndarray | None:
        return None if outcomes.weights is None else outcomes.relative_weights()

    def constant(self, outcomes: Outcomes) -> np.ndarray:
        return np.average(self.standardised(outcomes.targets), weights=outcomes.weights, keepdims=True)

    def blend_rows(
        self, outcomes: Outcomes, folds: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(folds >= 0)
        if len(rows) > _MOST_BLEND_ROWS:
            rows = np.sort(rng.choice(rows, _MOST_BLEND_ROWS, replace=False))
        weights = outcomes.relative_weights()[rows]
        return rows, weights * (weights.sum() / (weights**2).sum())

    def fit_blends(
        self, outputs: np.ndarray, sample: Outcomes, everything: Outcomes, weightings: list[np.ndarray]
    ) -> list[Blend]:
        targets = self.standardised(sample.targets)
        mixes = (fit_mix(outputs[..., 0], targets, weights) for weights in weightings)
        return [Blend(shares, np.array([offset])) for shares, offset in mixes]

    @property
    def form(self) -> Amounts:
        return Amounts(self.scale, self.shift, 0.0 if self.least >= 0 else None)

    def predictions(self, blended: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        amounts = (blended + offsets) * self.scale + self.shift
        if self.least == self.most:
            return np.full_like(amounts, self.least)
        return np.maximum(amounts, 0) if self.least >= 0 else amounts

    def answers(self, predictions: np.ndarray) -> np.ndarray:
        return predictions[:, 0]

    def row_losses(self, targets: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return (targets - predictions[:, 0]) ** 2

    def as_loss(self, means: np.ndarray) -> np.ndarray:
        return means**0.5

    def spread_task(self, outcomes: Outcomes, predictions: np.ndarray) -> tuple[Task, np.ndarray]:
        sizes = np.abs(outcomes.targets.clip(self.least, self.most) - predictions[:, 0])
        return SPREAD, sizes / (sizes.mean() or 1)

    def evaluate(
        self,
        outcomes: Outcomes,
        predictions: np.ndarray,
        rows: str,
        scope: str = "",
        others: Sequence[RegressionEvaluation] = (),
    ) -> RegressionEvaluation:
        return RegressionEvaluation(
            outcomes.targets,
            predictions[:, 0],
            rows,
            weights=outcomes.weights,
            groups=outcomes.groups,
            scope=scope,
            others=others,
        )

    def accepts(self, targets: np.ndarray, units: int | None) -> bool:
        return units in (None, 1) and bool(np.isfinite(targets).all())

    def to_dict(self) -> State:
        return {name: value for name, value in asdict(self).items() if name != "edges"}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        return cls(
            finite(stored["shift"]), finite(stored["scale"]), finite(stored["least"]), finite(stored["most"])
        )

    def standardised(self, targets: np.ndarray) -> np.ndarray:
        return (targets.clip(self.least, self.most) - self.shift) / self.scale


# Foretells the size of an error, as a multiple of the mean size.
SPREAD = Regression(shift=0.0, scale=1.0, least=0.0, most=30.0)
