"""Choosing the probability from which a row is called positive."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from numbers import Real
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from ..aliases import State
from ..arguments import number, one_of
from ..errors import InputError
from .best import BEST, score_of
from .cuts import Cuts
from .effective import INDEPENDENT, Sampling
from .rates import Rate, rates_of_calls

# The accepted chance that a least sensitivity or precision does not hold for new rows.
_RISK = 0.05
# How heavily a tie counts against a cut, for the part of it that outweighs sampling error.
_TIE_PENALTY = 5
_GOALS = ("value", "sensitivity", "precision", "costs", "best")
_COSTS = ("false_positive", "false_negative")

# One of the goals by its name. A number alone is a "value", and a text alone the score to make "best".
GivenGoal: TypeAlias = Mapping[str, object] | float | str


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
    """A plain "value"; a least "sensitivity" or "precision"; the two mistakes' "costs"; or one of `BEST`."""

    name: str
    values: tuple[float, ...]

    def __str__(self) -> str:
        if self.name == "value":
            return "a fixed rule"
        if self.name in BEST:
            return f"the best {BEST[self.name]}"
        if self.name == "costs":
            return "the least cost, at {:g} a false positive and {:g} a false negative".format(*self.values)
        return f"a {self.name} of at least {self.values[0]:g}"


def check_goal(given: object) -> Goal:
    """Refuse an unusable goal, which can be done before training."""
    if isinstance(given, str):
        given = {"best": one_of(given, "threshold", BEST)}
    elif isinstance(given, Real):
        given = {"value": _check_rate(given, "threshold")}
    if not isinstance(given, Mapping) or not set(given) <= set(_GOALS):
        raise InputError(
            '`threshold` must be a probability, or name a goal: "sensitivity", "precision", "costs" or '
            f'"best", not {given!r}.'
        )
    names = [name for name in _GOALS if given.get(name) is not None]
    if len(names) != 1:
        raise InputError(
            "Give exactly one goal for the threshold: `value`, `sensitivity`, `precision`, `costs` or `best`."
        )
    name = names[0]
    value = given[name]
    if name == "best":
        return Goal(one_of(value, name, BEST), ())
    if name != "costs":
        return Goal(name, (_check_rate(value, name),))
    costs = dict(value) if hasattr(value, "keys") else {}
    if set(costs) != set(_COSTS) or not all(number(cost, "costs") for cost in costs.values()):
        raise InputError(
            f'`costs` must name a cost above 0 for "false_positive" and for "false_negative", not {value!r}.'
        )
    return Goal(name, tuple(float(costs[mistake]) for mistake in _COSTS))


def _check_rate(given: object, name: str) -> float:
    rate = number(given, name)
    if not 0 < rate < 1:
        raise InputError(f"`{name}` must be above 0 and below 1, such as 0.9 for 90%, not {rate:g}.")
    return rate


class _Rows(NamedTuple):
    is_positive: np.ndarray
    scores: np.ndarray
    sampling: Sampling

    def weight_of_a_row(self, rows: np.ndarray) -> float:
        """The weight that, among these rows, is as much evidence as one independent row."""
        weights = self.sampling.weights_of(len(rows))[rows]
        return float((weights**2).sum() / weights.sum())

    def design_effect(self, is_hit: np.ndarray, rows: np.ndarray) -> float:
        """By how much groups raise the variance of the share of hits in these rows."""
        grouped = self.sampling.take(rows)
        if grouped.groups is None or not rows.any():
            return 1.0
        ungrouped = Sampling(grouped.weights)
        return max(1.0, ungrouped.effective_count(is_hit[rows]) / grouped.effective_count(is_hit[rows]))


def choose_threshold(
    is_positive: np.ndarray,
    scores: np.ndarray,
    given: GivenGoal,
    ties: np.ndarray | None = None,
    sampling: Sampling = INDEPENDENT,
    is_recent: np.ndarray | None = None,
) -> Threshold:
    """The threshold on out-of-fold probabilities `scores` that best meets one goal.

    A least rate is met with 95% confidence, so the rate on these rows lies above it. Identical rows have
    equal `ties`; the threshold keeps clear of their scores, unless they are too few to matter.
    Scores may drift in time, so a sensitivity must also hold for the recent rows, if those can show it.
    """
    goal = check_goal(given)
    if is_positive.all() or not is_positive.any():
        raise InputError("A threshold needs both positive and negative rows, but one kind is absent.")
    rows = _Rows(is_positive, scores.astype(float), sampling)
    break_even = [goal.values[0] / sum(goal.values)] if goal.name == "costs" else []
    also = list(goal.values) if goal.name == "value" else break_even
    cuts = Cuts(is_positive, rows.scores, sampling.weights_of(len(scores)), ties, also)
    if goal.name == "value":
        at = int(cuts.values.searchsorted(goal.values[0]))
    elif goal.name in BEST:
        at = _for_score(cuts, rows, goal.name)
    elif goal.name == "costs":
        at = _for_costs(cuts, rows, *goal.values)
    else:
        at = (_for_sensitivity if goal.name == "sensitivity" else _for_precision)(cuts, rows, *goal.values)
    if goal.name == "sensitivity" and is_recent is not None:
        with suppress(InputError):
            recent = choose_threshold(
                is_positive[is_recent], scores[is_recent], given, None, sampling.take(is_recent)
            )
            at = min(at, int(cuts.values.searchsorted(recent.value, "right")) - 1)
    slack = cuts.loose_positives[at] / 2, cuts.loose_negatives[at] / 2
    rates = rates_of_calls(is_positive, rows.scores >= cuts.values[at], sampling, slack)
    return Threshold(float(cuts.values[at]), str(goal), **rates)


def _for_score(cuts: Cuts, rows: _Rows, name: str) -> int:
    misses, false_alarms = _tie_charges(cuts, rows)
    found = (cuts.found - misses).clip(0)
    cleared = (cuts.negatives - cuts.false_alarms - false_alarms).clip(0)
    hits = np.array([found, cleared])
    actual = np.array([[cuts.positives], [cuts.negatives]])
    scores = score_of(name, hits, hits + (actual - hits)[::-1], actual)
    equals = np.flatnonzero(scores == scores.max())
    return int(equals[len(equals) // 2])


def _for_sensitivity(cuts: Cuts, rows: _Rows, least: float) -> int:
    # Near a high goal few groups have a miss, so the middle gives a second, steadier estimate.
    near_goal, middle = np.quantile(rows.scores[rows.is_positive], [1 - least, 0.5])
    effect = max(rows.design_effect(rows.scores >= cut, rows.is_positive) for cut in (near_goal, middle))
    unit = rows.weight_of_a_row(rows.is_positive) * effect
    slack = cuts.loose_positives / 2
    safe = _assured((cuts.found - slack) / unit, (cuts.missed + slack) / unit, least, "sensitivity")
    return _best(cuts, rows, safe, cuts.false_alarms / cuts.negatives)


def _for_precision(cuts: Cuts, rows: _Rows, least: float) -> int:
    near_goal = cuts.values[(cuts.found >= least * (cuts.found + cuts.false_alarms)).argmax()]
    effect = rows.design_effect(rows.is_positive, rows.scores >= near_goal)
    # The variance if the precision were just `least`. It holds also where no heavy false alarm was drawn.
    of_positives = (1 - least) * rows.weight_of_a_row(rows.is_positive)
    of_negatives = least * rows.weight_of_a_row(~rows.is_positive)
    unit = (of_positives + of_negatives) * effect
    false_alarms = cuts.false_alarms + cuts.loose_negatives / 2
    safe = _assured(cuts.found / unit, false_alarms / unit, least, "precision")
    return _best(cuts, rows, safe, cuts.missed / cuts.positives)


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


def _tie_charges(cuts: Cuts, rows: _Rows) -> tuple[np.ndarray, np.ndarray]:
    """The misses and the false alarms that each cut is charged for the ties around it.

    A large tie is stepped past. Small ones can overlap everywhere, and are avoided only where that is cheap.
    """

    def charge(loose: np.ndarray, total: float, own: np.ndarray) -> np.ndarray:
        sampling_error = math.sqrt(total * rows.weight_of_a_row(own)) / 2
        return loose / 2 + _TIE_PENALTY * np.maximum(loose - sampling_error, 0)

    misses = charge(cuts.loose_positives, cuts.positives, rows.is_positive)
    return misses, charge(cuts.loose_negatives, cuts.negatives, ~rows.is_positive)


def _best(cuts: Cuts, rows: _Rows, allowed: np.ndarray, loss: np.ndarray) -> int:
    misses, false_alarms = _tie_charges(cuts, rows)
    loss = loss + misses / cuts.positives + false_alarms / cuts.negatives
    charged = loss[allowed]
    equals = allowed[charged == charged.min()]
    return int(equals[(cuts.missed + cuts.false_alarms)[equals].argmin()])


def _for_costs(cuts: Cuts, rows: _Rows, false_positive: float, false_negative: float) -> int:
    """The break-even probability, or the nearest cut to it that is not clearly dearer than the cheapest.

    For calibrated scores the break-even point is best, and the cheapest cut on these rows is partly luck.
    """
    misses, false_alarms = _tie_charges(cuts, rows)
    cost = false_positive * (cuts.false_alarms + false_alarms) + false_negative * (cuts.missed + misses)
    cheapest = cost.argmin()
    # The standard error of each cut's extra cost comes from the rows that the two cuts call differently.
    other_alarms = np.abs(cuts.false_alarms - cuts.false_alarms[cheapest])
    other_misses = np.abs(cuts.missed - cuts.missed[cheapest])
    variance = false_positive**2 * other_alarms * rows.weight_of_a_row(~rows.is_positive)
    variance += false_negative**2 * other_misses * rows.weight_of_a_row(rows.is_positive)
    is_right = (rows.scores >= cuts.values[cheapest]) == rows.is_positive
    variance *= rows.design_effect(is_right, np.ones(len(is_right), bool))
    near = np.flatnonzero(cost - cost[cheapest] <= 2 * np.sqrt(variance))
    return int(near[np.abs(cuts.values[near] - false_positive / (false_positive + false_negative)).argmin()])
