import json

import numpy as np
import pytest
from scipy.special import expit, logit, ndtr

from broodnet import InputError
from broodnet.evaluation import thresholds
from broodnet.evaluation.thresholds import Threshold


def choose_threshold(is_positive, scores, ties=None, **goal):
    return thresholds.choose_threshold(np.asarray(is_positive, bool), np.asarray(scores), goal, ties)


PREVALENCE, SEPARATION = 0.1, 2.0


def sample(rng, rows=2000):
    """Rows with calibrated scores, whose log odds are normal in each class."""
    is_positive = rng.random(rows) < PREVALENCE
    signal = rng.normal(size=rows) + SEPARATION * (is_positive - 0.5)
    return is_positive, expit(SEPARATION * signal + logit(PREVALENCE))


def true_rates(value):
    cut = (logit(value) - logit(PREVALENCE)) / SEPARATION
    sensitivity, specificity = ndtr(SEPARATION / 2 - cut), ndtr(SEPARATION / 2 + cut)
    found, false_alarms = sensitivity * PREVALENCE, (1 - specificity) * (1 - PREVALENCE)
    return {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "precision": found / (found + false_alarms),
    }


@pytest.mark.parametrize(("name", "least", "excess"), [("sensitivity", 0.9, 0.05), ("precision", 0.6, 0.1)])
def test_the_goal_and_the_intervals_hold_on_new_rows(name, least, excess):
    rng = np.random.default_rng(0)
    chosen = [choose_threshold(*sample(rng), **{name: least}) for _ in range(400)]
    truths = [true_rates(threshold.value) for threshold in chosen]
    achieved = np.array([truth[name] for truth in truths])
    assert np.mean(achieved >= least) > 0.92
    assert achieved.mean() < least + excess
    for rate in truths[0]:
        intervals = [getattr(threshold, rate) for threshold in chosen]
        assert np.mean([i.lower <= t[rate] <= i.upper for i, t in zip(intervals, truths, strict=True)]) > 0.92


@pytest.mark.parametrize(("shift", "excess"), [(0, 1.01), (2, 1.25)])
def test_costs_come_near_the_least_possible_even_if_scores_are_miscalibrated(shift, excess):
    def cost(value):
        rates = true_rates(value)
        return 9 * PREVALENCE * (1 - rates["sensitivity"]) + (1 - PREVALENCE) * (1 - rates["specificity"])

    rng, costs, paid = np.random.default_rng(1), {"false_negative": 9, "false_positive": 1}, []
    for _ in range(50):
        is_positive, scores = sample(rng)
        value = choose_threshold(is_positive, expit(logit(scores) + shift), costs=costs).value
        paid.append(cost(expit(logit(value) - shift)))
    assert np.mean(paid) < excess * cost(0.1)


@pytest.mark.parametrize(
    "goal", [{"sensitivity": 0.9}, {"precision": 0.5}, {"costs": {"false_positive": 1, "false_negative": 9}}]
)
@pytest.mark.parametrize("size", [60, 1000])
def test_the_threshold_keeps_clear_of_a_tie(goal, size):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        is_positive, scores = sample(rng)
        # One repeated row, which five fold models score around the threshold that would be chosen.
        centre = choose_threshold(is_positive, scores, **goal).value
        tied = expit(logit(centre) + np.resize([-0.2, -0.1, 0, 0.1, 0.2], size))
        is_positive, scores = np.r_[is_positive, rng.random(size) < centre], np.r_[scores, tied]
        ties = np.minimum(np.arange(len(scores)), 2000)
        value = choose_threshold(is_positive, scores, ties=ties, **goal).value
        assert abs(logit(value) - logit(centre)) > 0.39


def test_many_small_ties_do_not_push_the_threshold_to_an_extreme():
    rng = np.random.default_rng(2)
    is_positive, scores = (np.repeat(each, 2) for each in sample(rng))
    scores = expit(logit(scores) + rng.normal(0, 0.2, len(scores)))
    free = choose_threshold(is_positive, scores, sensitivity=0.8)
    tied = choose_threshold(is_positive, scores, sensitivity=0.8, ties=np.arange(4000) // 2)
    assert abs(tied.specificity.value - free.specificity.value) < 0.05


def test_separate_classes_are_cut_in_the_middle_and_the_result_survives_json():
    is_positive = np.arange(200) < 100
    threshold = choose_threshold(is_positive, np.where(is_positive, 0.9, 0.1), sensitivity=0.9)
    assert threshold.value == pytest.approx(0.5)
    assert Threshold.from_dict(json.loads(json.dumps(threshold.to_dict(), allow_nan=False))) == threshold
    assert "a sensitivity of at least 0.9" in str(threshold)


def test_an_unreachable_goal_names_one_that_can_be_reached():
    rows = sample(np.random.default_rng(3), 300)
    for name in ("sensitivity", "precision"):
        with pytest.raises(InputError, match=f"`{name}` of 0.99") as error:
            choose_threshold(*rows, **{name: 0.99})
        most = float(str(error.value).split("support is ")[1].split(". ")[0])
        assert getattr(choose_threshold(*rows, **{name: most}), name).value > most


@pytest.mark.parametrize(
    "goal",
    [{}, {"sensitivity": 0.9, "precision": 0.5}, {"sensitivity": 90}, {"precision": 0}, {"costs": (1, 5)}],
)
def test_unusable_goals(goal):
    with pytest.raises(InputError, match=r"`(sensitivity|precision|costs)`"):
        choose_threshold([0, 1], [0.1, 0.9], **goal)
