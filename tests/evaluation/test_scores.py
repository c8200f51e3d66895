import json
import math

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from broodnet import Evaluation, InputError


def simulated(shares, **options):
    rng = np.random.default_rng(0)
    truth = rng.choice(len(shares), 600, p=shares)
    logits = rng.normal(size=(600, len(shares))) + 2 * np.eye(len(shares))[truth]
    probabilities = softmax(logits.round(1), axis=1)  # rounding makes ties
    return Evaluation(
        truth, probabilities, probabilities.argmax(axis=1), list("abcd")[: len(shares)], **options
    )


@pytest.mark.parametrize(
    ("shares", "named", "positive"), [([0.9, 0.1], None, 1), ([0.1, 0.9], None, 0), ([0.9, 0.1], 0, 0)]
)
def test_two_classes_agree_with_scikit_learn(shares, named, positive):
    ours = simulated(shares, positive=named)
    assert ours.positive_class == ours.confusion.positive == "ab"[positive]
    truth, called, scores = (
        ours.truth == positive,
        ours.predicted == positive,
        ours.probabilities[:, positive],
    )
    expected = {
        "accuracy": metrics.accuracy_score(truth, called),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, called),
        "majority_baseline": max(truth.mean(), 1 - truth.mean()),
        "log_loss": metrics.log_loss(truth, scores),
        "brier": metrics.brier_score_loss(truth, scores),
        "roc_auc": metrics.roc_auc_score(truth, scores),
        "average_precision": metrics.average_precision_score(truth, scores),
        "sensitivity": metrics.recall_score(truth, called),
        "specificity": metrics.recall_score(~truth, ~called),
        "precision": metrics.precision_score(truth, called),
    }
    assert {name: ours.to_dict()[name] for name in expected} == pytest.approx(expected, abs=1e-12)
    assert ours.accuracy_interval == pytest.approx(
        tuple(binomtest((truth == called).sum(), 600).proportion_ci())
    )
    curve = [ours.calibration["observed"], ours.calibration["predicted"]]
    np.testing.assert_allclose(curve, calibration_curve(truth, scores, n_bins=10, strategy="quantile"))


def test_many_classes_average_over_those_that_occur():
    ours = simulated([0.5, 0.3, 0.2, 0])
    one_hot = np.eye(4)[ours.truth]
    assert [curve["label"] for curve in ours.roc] == ["a", "b", "c"]
    occurring = one_hot[:, :3], ours.probabilities[:, :3]
    assert ours.roc_auc == pytest.approx(metrics.roc_auc_score(*occurring))
    assert ours.average_precision == pytest.approx(metrics.average_precision_score(*occurring))
    assert ours.log_loss == pytest.approx(metrics.log_loss(one_hot, ours.probabilities))
    assert ours.brier == pytest.approx(((one_hot - ours.probabilities) ** 2).sum(axis=1).mean())
    assert ours.calibration["observed"] @ ours.calibration["count"] / 600 == pytest.approx(ours.accuracy)
    labels = ours.classes[ours.truth], ours.classes[ours.predicted]
    assert ours.report == metrics.classification_report(*labels, zero_division=0)
    assert ours.confusion.table.tolist() == metrics.confusion_matrix(*labels).T.tolist()


def test_rows_of_one_class_give_undefined_scores_and_valid_json():
    ours = Evaluation([0, 0], np.float32([[1, 0], [0, 1]]), [0, 1], np.array([False, True]), np.int64(1))
    assert math.isnan(ours.sensitivity)
    state = json.loads(json.dumps(ours.to_dict(), allow_nan=False))
    assert (state["roc_auc"], state["sensitivity"], state["specificity"]) == (None, None, 0.5)
    assert state["positive"] is True
    assert 10 < state["log_loss"] < 20
    assert "nan" not in str(ours)


def test_unequal_classes_lead_with_sensitivity():
    lines = str(simulated([0.95, 0.05], rows="test rows", threshold=0.006)).split("\n")
    assert lines[0] == "Evaluation on 600 test rows"
    assert lines[1].startswith("Positive class: b") and "0.006" in lines[1]
    assert [line.split()[0] for line in lines[2:4]] == ["Sensitivity", "Average"]
    assert str(simulated([0.5, 0.5])).split("\n")[2].split()[0] == "Accuracy"


def test_a_code_outside_the_classes_is_refused():
    with pytest.raises(InputError, match="`truth`"):
        Evaluation([0, -1], np.eye(2), [0, 1], ["a", "b"])
