import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from broodnet import BroodnetWarning, ConfusionMatrix, Evaluation, InputError, confusion_matrix

CHICKS = np.array([[20, 1, 0], [0, 17, 1], [0, 2, 19]])


def test_the_published_chick_table():
    predicted, truth = np.array(list("abc"))[np.array(np.divmod(np.arange(9).repeat(CHICKS.ravel()), 3))]
    cm = confusion_matrix(truth=truth, predicted=predicted)
    assert (cm.table.tolist(), cm.labels, cm.positive) == (CHICKS.tolist(), ["a", "b", "c"], None)
    overall = {"Accuracy": 0.9333, "AccuracyLower": 0.838, "AccuracyUpper": 0.9815, "AccuracyNull": 0.3333}
    assert {name: round(cm.overall[name], 4) for name in overall} == overall
    assert cm.overall["Kappa"] == pytest.approx(0.9)
    assert "Mcnemar's Test P-Value : NA" in str(cm)
    by_class = {
        "Sensitivity": [1, 0.85, 0.95],
        "Specificity": [0.975, 0.975, 0.95],
        "Pos Pred Value": [0.9524, 0.9444, 0.9048],
        "Balanced Accuracy": [0.9875, 0.9125, 0.95],
    }
    assert {name: cm.by_class[name].round(4).tolist() for name in by_class} == by_class


def test_the_first_class_is_positive_unless_another_is_named():
    rows = {"truth": [0, 0, 0, 1], "predicted": [False, False, False, False]}
    assert confusion_matrix(**rows).by_class["Sensitivity"] == 1
    assert confusion_matrix(**rows, positive=1).by_class["Sensitivity"] == 0
    assert confusion_matrix(**rows, labels=[1, 0]).by_class["Sensitivity"] == 0


def test_classes_come_from_labels_or_categories_or_both_sides():
    assert confusion_matrix(truth=["b", "c"], predicted=["a", "b"]).labels == ["a", "b", "c"]
    declared = pd.Categorical(["a", "z"], ["z", "m", "a"])
    cm = confusion_matrix(truth=declared, predicted=["z", "z"])
    assert (cm.labels, cm.table[0].tolist()) == (["z", "m", "a"], [1, 0, 1])
    assert confusion_matrix(truth=["z", "z"], predicted=declared).labels == ["z", "m", "a"]
    assert confusion_matrix(truth=declared, predicted=declared, labels=["a", "z"]).table.shape == (2, 2)


def test_narrow_codes_do_not_overflow():
    codes = np.arange(100, dtype=np.int8)
    assert (Evaluation(codes, np.eye(100), codes, range(100)).confusion.table == np.eye(100)).all()


def test_rows_without_a_label_are_counted_out():
    with pytest.warns(BroodnetWarning, match="2 of 4 rows"):
        cm = confusion_matrix(truth=["a", None, "b", "b"], predicted=["a", "a", "a", None])
    assert cm.table.tolist() == [[1, 1], [0, 0]]


def test_a_positional_call_is_explained():
    with pytest.raises(TypeError, match="scikit-learn takes the truth first"):
        confusion_matrix([0, 1], [0, 1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predicted": [0, 1]}, "3 labels and `predicted` has 2"),
        ({"predicted": [0.2, 0.9, 1.0]}, "probabilities"),
        ({"predicted": np.eye(3)}, "one label for each row"),
        ({"predicted": ["no", "yes", "yes"]}, "share no class"),
        ({"labels": [0, 2]}, "`labels` lacks 1"),
        ({"labels": [0, 1, 1]}, "twice"),
        ({"positive": "yes"}, "`positive`"),
        ({"prevalence": 2}, "`prevalence`"),
        ({"labels": [0, 1, 2], "prevalence": {0: 0.5, 1: 0.5}}, "each of the classes"),
        ({"mode": "all"}, "`mode`"),
        ({"truth": [1], "predicted": [1]}, "Only the class 1"),
        ({"truth": [], "predicted": []}, "empty"),
        ({"truth": np.arange(9000), "predicted": np.arange(9000)}, "past the limit"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        confusion_matrix(**{"truth": [0, 1, 1], "predicted": [0, 1, 0], **options})


@pytest.mark.parametrize("table", [[[1, 2]], [[1, -1], [0, 1]], [[0.5, 0], [0, 0.5]], np.zeros((2, 2)), "ab"])
def test_a_table_must_hold_counts(table):
    with pytest.raises(InputError, match="`table`"):
        ConfusionMatrix(table)


def test_the_steps_around_a_network_import_nothing_heavy():
    code = """
import sys, broodnet as bn
x, _, y, _ = bn.split_data([[1], [2], [3], [4]], [0, 0, 1, 1])
bn.RangeScaler().fit_transform(x), bn.to_categorical(y), bn.plot_history
str(bn.confusion_matrix(truth=y, predicted=y)), bn.classification_report(truth=y, predicted=y)
print([name for name in ("sklearn", "pandas", "scipy.stats", "matplotlib") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
