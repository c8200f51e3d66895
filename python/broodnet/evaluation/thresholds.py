"""Choosing the probability from which a row is called positive."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from ..arguments import number
from ..errors import InputError
from .cuts import Cuts
from .rates import Rate

# The accepted chance that a least sensitivity or precision does not hold for new rows.
_RISK = 0.05
# How heavily a tie counts against a cut, for the part of it that outweighs sampling error.
_TIE_PENALTY = 5
_COSTS = ("false_positive", "false_negative")


@dataclass(frozen=True)
class Threshold:
    """A row is positive when its probability is at least `value`. The rates are out of fold."""

    value: float
    goal: str
    sensitivity: Rate
    specificity: Rate
    precision: Rate

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        rates = (Rate.from_dict(state[name]) for name in ("sensitivity", "specificity", "precision"))
        return cls(number(state["value"], "threshold"), str(state["goal"]), *rates)

    def __str__(self) -> str:
        return (
            f"Threshold {self.value:.3g}, for {self.goal}\n  Sensitivity  {self.sensitivity}\n"
            f"  Specificity  {self.specificity}\n  Precision    {self.precision}"
        )


def check_goal(sensitivity: Any = None, precision: Any = None, costs: Any = None) -> str:
    """Refuse an unusable goal, which can be done before training; return it in words."""
    if sum(goal is not None for goal in (sensitivity, precision, costs)) != 1:
        raise InputError("Give exactly one goal for the threshold: `sensitivity`, `precision` or `costs`.")
    if costs is None:
        name, least = ("sensitivity", sensitivity) if precision is None else ("precision", precision)
        if not 0 < number(least, name) < 1:
            raise InputError(f"`{name}` must be above 0 and below 1, such as 0.9 for 90%, not {least:g}.")
        return f"a {name} of at least {least:g}"
    named = dict(costs) if hasattr(costs, "keys") else {}
    if set(named) != set(_COSTS) or not all(number(cost, "costs") for cost in named.values()):
        raise InputError(
            f'`costs` must name a cost above 0 for "false_positive" and for "false_negative", not {costs!r}.'
        )
    return "the least cost, at {:g} a false positive and {:g} a false negative".format(
        *map(named.get, _COSTS)
    )


def choose_threshold(
    is_positive: Any,
    scores: Any,
    *,
    sensitivity: float | None = None,
    precision: float | None = None,
    costs: Any = None,
    ties: Any = None,
) -> Threshold:
    """The threshold on out-of-fold probabilities `scores` that best meets one goal.

    A least `sensitivity` or `precision` is met with 95% confidence, so the rate on these rows lies above
    it. `costs` is a dict with "false_positive" and "false_negative". `ties` gives identical rows equal
    ids; the threshold keeps clear of the scores that such rows got, unless they are too few to matter.
    """
    goal = check_goal(sensitivity, precision, costs)
    is_positive, scores = np.asarray(is_positive), np.asarray(scores, dtype=float)
    if scores.ndim != 1 or not ((scores >= 0) & (scores <= 1)).all():
        raise InputError("`scores` must hold one probability from 0 to 1 for each row.")
    if is_positive.shape != scores.shape or not np.isin(is_positive, (0, 1)).all():
        raise InputError("`is_positive` must hold true or false for each of the `scores`.")
    if ties is not None and np.shape(ties) != scores.shape:
        raise InputError("`ties` must hold an id for each of the `scores`.")
    if is_positive.all() or not is_positive.any():
        raise InputError("A threshold needs both positive and negative rows, but one kind is absent.")

    break_even = [] if costs is None else [costs["false_positive"] / sum(costs[name] for name in _COSTS)]
    cuts = Cuts(is_positive.astype(bool), scores, ties, also=break_even)
    if sensitivity is not None:
        at = _for_sensitivity(cuts, sensitivity)
    elif precision is not None:
        at = _for_precision(cuts, precision)
    else:
        at = _for_costs(cuts, costs["false_positive"], costs["false_negative"])

    found, false_alarms = cuts.found[at], cuts.false_alarms[at]
    slack_positives, slack_negatives = cuts.loose_positives[at] / 2, cuts.loose_negatives[at] / 2
    return Threshold(
        float(cuts.values[at]),
        goal,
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
