"""What held-out rows say about a table's time: whether it helps, and whether later rows are harder."""

from dataclasses import dataclass

import numpy as np

from ..columns.clock import Clock
from ..data.sampling import some_rows
from ..ensemble.ensemble import Ensemble
from ..ensemble.fitting import Fitter
from ..evaluation.effective import Sampling
from ..validation.forward import stretches
from ..validation.split import fold_of_row

# In standard errors: for the time to help, for a model to lean on a date, and for later rows to be worse.
_TIME_HELPS, LEANS_ON_DATE, _LATER_ARE_WORSE = 1.5, 2.5, 3
_CLEAR_LOSS_OF_SKILL = 0.2  # Of what the model gains over a constant.
_SHUFFLED_ROWS = 3000


@dataclass(frozen=True)
class LaterRows:
    """The `rows` that forward splits held out. Predictions are given for all of the fitter's rows."""

    fitter: Fitter
    clock: Clock
    rows: np.ndarray
    apart: np.ndarray | None

    def time_helps(self, with_time: np.ndarray, without: np.ndarray) -> bool:
        gains = self._losses(without) - self._losses(with_time)
        sampling = Sampling(self._weights, self._stretches(gains[:, None]))
        return sampling.standard_errors(gains) > _TIME_HELPS

    def are_harder(self, forward: np.ndarray, at_random: np.ndarray) -> bool:
        task = self.fitter.task
        constant = task.predictions(np.zeros(forward.shape), task.constant(self.fitter.outcomes))
        extra = self._losses(forward) - self._losses(at_random)
        skill = self._losses(constant) - self._losses(at_random)
        is_large = np.average(extra - _CLEAR_LOSS_OF_SKILL * skill, weights=self._weights) > 0
        return bool(is_large) and Sampling(self._weights).standard_errors(extra) > _LATER_ARE_WORSE

    def dependent_groups(self, predictions: np.ndarray) -> np.ndarray:
        """For each of the fitter's rows, a number that those share whose luck is alike."""
        strata = self.fitter.task.strata(self.fitter.outcomes.targets[self.rows])
        groups = np.zeros(len(predictions), np.intp)
        groups[self.rows] = self._stretches(np.column_stack([strata, self._losses(predictions)]))
        return groups

    @property
    def _weights(self) -> np.ndarray | None:
        return self.fitter.outcomes.take(self.rows).weights

    def _losses(self, predictions: np.ndarray) -> np.ndarray:
        return self.fitter.task.row_losses(self.fitter.outcomes.targets[self.rows], predictions[self.rows])

    def _stretches(self, outcomes: np.ndarray) -> np.ndarray:
        groups = None if self.apart is None else self.apart[self.rows]
        return stretches(self.clock.times[self.rows], outcomes, groups)


def leaning(fitter: Fitter, ensemble: Ensemble, places: list[int]) -> float:
    """By how many standard errors held-out rows fare worse with the inputs in these places shuffled."""
    if not ensemble.members:
        return 0.0
    folds = fold_of_row(ensemble.splits)
    rows = some_rows(len(folds), _SHUFFLED_ROWS)
    outcomes = fitter.outcomes.take(rows)
    x = fitter.x[rows]
    shuffled = x.copy()
    shuffled[:, places] = np.random.default_rng(0).permutation(x[:, places])
    rises = np.zeros(len(rows))
    for fold in np.unique(folds[rows]):
        own = folds[rows] == fold
        members = ensemble.of_split(ensemble.splits[fold])
        for sign, inputs in ((1, shuffled), (-1, x)):
            predictions = members.predict(inputs[own], fitter.task, fitter.workers.engine)
            rises[own] += sign * fitter.task.row_losses(outcomes.targets[own], predictions)
    return outcomes.sampling.standard_errors(rises)
