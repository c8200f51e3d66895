"""Weights and groups, in scores and in their intervals."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

import broodnet as bn
from broodnet.evaluation.effective import Sampling
from broodnet.evaluation.thresholds import choose_threshold


def evaluation(truth, scores, **options):
    probabilities = np.column_stack([1 - scores, scores])
    return bn.Evaluation(truth.astype(int), probabilities, (scores > 0.5).astype(int), [0, 1], **options)


def visits(rng, n_patients, n_visits):
    patient = np.arange(n_patients).repeat(n_visits)
    truth = (rng.random(n_patients) < 0.4)[patient]
    noise = rng.normal(0, 0.9, n_patients)[patient] + rng.normal(0, 0.4, len(patient))
    return truth, expit(1.2 * truth - 0.6 + noise), patient


def test_weighted_scores_are_those_of_scikit_learn():
    rng = np.random.default_rng(0)
    truth, scores, _ = visits(rng, 300, 1)
    weights = rng.uniform(0.01, 0.2, 300)
    ours = evaluation(truth, scores, weights=weights)
    called = scores > 0.5
    for name, oracle, given in [
        ("accuracy", metrics.accuracy_score, called),
        ("balanced_accuracy", metrics.balanced_accuracy_score, called),
        ("sensitivity", metrics.recall_score, called),
        ("precision", metrics.precision_score, called),
        ("roc_auc", metrics.roc_auc_score, scores),
        ("average_precision", metrics.average_precision_score, scores),
        ("log_loss", metrics.log_loss, scores),
        ("brier", metrics.brier_score_loss, scores),
    ]:
        assert getattr(ours, name) == pytest.approx(oracle(truth, given, sample_weight=weights)), name
    assert ours.rates["roc_auc"].value == pytest.approx(ours.roc_auc)
    np.testing.assert_allclose(
        ours.confusion.table.T, metrics.confusion_matrix(truth, called, sample_weight=weights)
    )
    assert ours.report.to_dict()["1"]["f1-score"] == pytest.approx(
        metrics.f1_score(truth, called, sample_weight=weights)
    )
    assert ours.confusion.overall["AccuracyLower"] == pytest.approx(ours.accuracy_interval[0])
    assert "with weights" in str(ours) and "Reference" in str(ours.confusion)


def test_the_size_of_the_weights_plays_no_part():
    truth, scores, _ = visits(np.random.default_rng(0), 200, 1)
    plain, heavy = evaluation(truth, scores), evaluation(truth, scores, weights=np.full(200, 1000))
    for name, rate in plain.rates.items():
        assert heavy.rates[name].lower == pytest.approx(rate.lower), name
    goal = {"precision": 0.5}
    chosen = choose_threshold(truth, scores, goal, sampling=Sampling(np.full(200, 1000.0)))
    assert chosen.value == choose_threshold(truth, scores, goal).value


def test_intervals_cover_the_truth_when_rows_come_in_groups():
    rng = np.random.default_rng(0)
    population = evaluation(*visits(rng, 200_000, 1)[:2])
    studies = [visits(rng, 60, 8) for _ in range(200)]

    def coverage(name, is_told):
        rates = [evaluation(t, s, groups=g if is_told else None).rates[name] for t, s, g in studies]
        return np.mean([rate.lower <= getattr(population, name) <= rate.upper for rate in rates])

    for name in ("roc_auc", "sensitivity"):
        assert coverage(name, False) < 0.8 < 0.92 < coverage(name, True) < 0.995


def test_a_sensitivity_holds_for_new_patients():
    rng = np.random.default_rng(0)
    truth, scores, _ = visits(rng, 200_000, 1)
    studies = [visits(rng, 150, 10) for _ in range(200)]
    goal = {"sensitivity": 0.8}
    values = [choose_threshold(t, s, goal, sampling=Sampling(groups=g)).value for t, s, g in studies]
    assert np.mean(np.array(values) > np.quantile(scores[truth], 0.2)) <= 0.08


def test_perfect_scores_on_few_rows_leave_doubt():
    low, high = evaluation(np.arange(20) < 5, 0.9 - np.arange(20) / 25).roc_auc_interval
    assert low < 0.6 and high == 1


@pytest.mark.parametrize(
    "no, yes", [(0, 1), (0.0, 1.0), (False, True), ("No", "Yes"), ("FALSE", "TRUE"), (-1, 1)]
)
def test_yes_is_positive_also_when_common(no, yes):
    x = np.random.default_rng(0).normal(size=(40, 2))
    assert bn.Classifier(epochs=1).fit(x, [no] * 10 + [yes] * 30).positive_class_ == yes


def test_of_other_labels_the_rarer_is_positive():
    x = np.random.default_rng(0).normal(size=(40, 2))
    assert bn.Classifier(epochs=1).fit(x, [1] * 30 + [2] * 10).positive_class_ == 2
