"""Choosing the probability from which a row is called positive."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import NamedTuple, Self

import numpy as np

from ..aliases import State
from ..arguments import number
from ..errors import InputError
from .cuts import Cuts
from .rates import Rate

# The accepted chance that a least sensitivity or precision does not hold for new rows.
_RISK = 0.05
# How heavily a tie counts against a cut, for the part of it that outweighs sampling error.
_TIE_PENALTY = 5
_GOALS = ("sensitivity", "precision", "costs")
_COSTS = ("false_positive", "false_negative")


@dataclass(frozen=True)
class Threshold:
    """A row is positive when its probability is at least `value`. The rates are out of fold."""

    value: float
    goal: str
    sensitivity: Rate
    specificity: Rate
    precision: Rate

    def to_dict(self) -> State:
        return asdict(self)

    @classmethod
    def from_dict(cls, state: State) -> Self:
        rates = (Rate.from_dict(state[name]) for name in ("sensitivity", "specificity", "precision"))
        return cls(number(state["value"], "threshold"), str(state["goal"]), *rates)

    def __str__(self) -> str:
        return (
            f"Threshold {self.value:.3g}, for {self.goal}\n  Sensitivity  {self.sensitivity}\n"
            f"  Specificity  {self.specificity}\n  Precision    {self.precision}"
        )


class Goal(NamedTuple):
    """A least "sensitivity" or "precision", or the "costs" of a false positive and a false negative."""

    name: str
    values: tuple[float, ...]

    def __str__(self) -> str:
        if self.name == "costs":
            return "the least cost, at {:g} a false positive and {:g} a false negative".format(*self.values)
        return f"a {self.name} of at least {self.values[0]:g}"


def check_goal(given: object) -> Goal:
    """Refuse an unusable goal, which can be done before training."""
    if not isinstance(given, Mapping) or not set(given) <= set(_GOALS):
        raise InputError(
            f'`threshold` must name a goal: "sensitivity", "precision" or "costs", not {given!r}.'
        )
    names = [name for name in _GOALS if given.get(name) is not None]
    if len(names) != 1:
        raise InputError("Give exactly one goal for the threshold: `sensitivity`, `precision` or `costs`.")
    name = names[0]
    value = given[name]
    if name != "costs":
        if not 0 < number(value, name) < 1:
            raise InputError(f"`{name}` must be above 0 and below 1, such as 0.9 for 90%, not {value:g}.")
        return Goal(name, (float(value),))
    costs = dict(value) if hasattr(value, "keys") else {}
    if set(costs) != set(_COSTS) or not all(number(cost, "costs") for cost in costs.values()):
        raise InputError(
            f'`costs` must name a cost above 0 for "false_positive" and for "false_negative", not {value!r}.'
        )
    return Goal(name, tuple(float(costs[mistake]) for mistake in _COSTS))


def choose_threshold(
    is_positive: np.ndarray, scores: np.ndarray, given: Mapping[str, object], ties: np.ndarray | None = None
) -> Threshold:
    """The threshold on out-of-fold probabilities `scores` that best meets one goal.

    A least rate is met with 95% confidence, so the rate on these rows lies above it. Identical rows have
    equal `ties`; the threshold keeps clear of their scores, unless they are too few to matter.
    """
    goal = check_goal(given)
    if is_positive.all() or not is_positive.any():
        raise InputError("A threshold needs both positive and negative rows, but one kind is absent.")
    break_even = [goal.values[0] / sum(goal.values)] if goal.name == "costs" else []
    cuts = Cuts(is_positive, scores.astype(float), ties, also=break_even)
    if goal.name == "costs":
        at = _for_costs(cuts, *goal.values)
    else:
        at = (_for_sensitivity if goal.name == "sensitivity" else _for_precision)(cuts, *goal.values)

    found, false_alarms = cuts.found[at], cuts.false_alarms[at]
    slack_positives, slack_negatives = cuts.loose_positives[at] / 2, cuts.loose_negatives[at] / 2
    return Threshold(
        float(cuts.values[at]),
        str(goal),
        sensitivity=Rate.of(found, cuts.positives, slack_positives),
        specificity=Rate.of(cuts.negatives - false_alarms, cuts.negatives, slack_negatives),
        precision=Rate.of(found, found + false_alarms, max(slack_positives, slack_negatives) / 2),
    )


def _for_sensitivity(cuts: Cuts, least: float) -> int:
    slack = cuts.loose_positives / 2
    safe = _assured(cuts.found - slack, cuts.missed + slack, least, "sensitivity")
    return _best(cuts, safe, cuts.false_alarms / cuts.negatives)


def _for_precision(cuts: Cuts, least: float) -> int:
    safe = _assured(cuts.found, cuts.false_alarms + cuts.loose_negatives / 2, least, "precision")
    return _best(cuts, safe, cuts.missed / cuts.positives)


def _assured(hits: np.ndarray, misses: np.ndarray, least: float, name: str) -> np.ndarray:
    """The cuts whose counts would be unlikely if the true rate were below `least`."""
    from scipy.special import betainc, betaincinv

    hopeful = np.flatnonzero(hits > least * (hits + misses))
    safe = hopeful[betainc(hits[hopeful], misses[hopeful] + 1, least) <= _RISK]
    if not len(safe):
        # Of the cuts with equal hits, the last has the fewest misses.
        last = (hits > 0) & (np.diff(hits, append=-1) != 0)
        most = betaincinv(hits[last], misses[last] + 1, _RISK).max(initial=0)
        raise InputError(
            f"No threshold can promise a `{name}` of {least:g} on new rows. The most that these rows "
            f"support is {math.floor(most * 1000) / 1000:g}. Ask for less, or train on more positive rows."
        )
    return safe


def _tie_charge(loose: np.ndarray, rows: int) -> np.ndarray:
    """The mistakes that a cut is charged for the ties around it, among `rows` of one class.

    A large tie is stepped past. Small ones can overlap everywhere, and are avoided only where that is cheap.
    """
    return loose / 2 + _TIE_PENALTY * np.maximum(loose - math.sqrt(rows) / 2, 0)


def _best(cuts: Cuts, allowed: np.ndarray, loss: np.ndarray) -> int:
    loss = loss + _tie_charge(cuts.loose_positives, cuts.positives) / cuts.positives
    loss += _tie_charge(cuts.loose_negatives, cuts.negatives) / cuts.negatives
    charged = loss[allowed]
    equals = allowed[charged == charged.min()]
    return int(equals[(cuts.missed + cuts.false_alarms)[equals].argmin()])


def _for_costs(cuts: Cuts, false_positive: float, false_negative: float) -> int:
    """The break-even probability, or the nearest cut to it that is not clearly dearer than the cheapest.

    For calibrated scores the break-even point is best, and the cheapest cut on these rows is partly luck.
    """
    cost = false_positive * (cuts.false_alarms + _tie_charge(cuts.loose_negatives, cuts.negatives))
    cost += false_negative * (cuts.missed + _tie_charge(cuts.loose_positives, cuts.positives))
    cheapest = cost.argmin()
    # The standard error of each cut's extra cost comes from the rows that the two cuts call differently.
    variance = float(false_positive) ** 2 * np.abs(cuts.false_alarms - cuts.false_alarms[cheapest])
    variance += float(false_negative) ** 2 * np.abs(cuts.missed - cuts.missed[cheapest])
    near = np.flatnonzero(cost - cost[cheapest] <= 2 * np.sqrt(variance))
    return int(near[np.abs(cuts.values[near] - false_positive / (false_positive + false_negative)).argmin()])
