import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from broodnet import InputError, classification_report


def test_numbers_and_text_are_scikit_learns():
    rng = np.random.default_rng(0)
    for case in range(80):
        classes = np.array(["a", "b", "a much longer name", "d", "e"]) if case % 2 else np.arange(5) * 3
        truth = rng.choice(classes[: rng.integers(2, 5)], rng.integers(8, 60))
        predicted = np.where(rng.random(len(truth)) < 0.6, truth, rng.choice(classes[:4], len(truth)))
        options = {"digits": int(rng.integers(1, 6)), "zero_division": int(rng.integers(2))}
        if case % 3 == 0:
            options["labels"] = rng.permutation(classes)[: rng.integers(2, 6)]
            options["target_names"] = [f"class {label}" for label in options["labels"]]
        ours = classification_report(truth=truth, predicted=predicted, **options)
        assert ours == metrics.classification_report(truth, predicted, **options)
        theirs = metrics.classification_report(truth, predicted, output_dict=True, **options)
        assert ours.to_dict() == {name: pytest.approx(row, abs=1e-12) for name, row in theirs.items()}


def test_the_numbers_come_as_a_dict_and_survive_pickling():
    rows = {"truth": [0, 1, 1, 1], "predicted": [0.0, 1.0, 1.0, 0.0]}
    scores = classification_report(**rows, output_dict=True)
    assert (scores["accuracy"], scores["0"]["precision"]) == (0.75, 0.5)
    assert pickle.loads(pickle.dumps(classification_report(**rows))).to_dict() == scores


def test_refusals():
    with pytest.raises(TypeError, match="Name both"):
        classification_report([0, 1], [0, 1])
    with pytest.raises(InputError, match="`target_names`"):
        classification_report(truth=[0, 1], predicted=[0, 1], target_names=["a", "b", "c"])


def test_names_for_a_categorical_never_land_on_other_classes_than_in_scikit_learn():
    truth, predicted = pd.Categorical(["lo", "lo", "hi"], ["lo", "hi"]), ["lo", "hi", "hi"]
    with pytest.raises(InputError, match="List the classes in `labels`"):
        classification_report(truth=truth, predicted=predicted, target_names=["H", "L"])
    for rows, labels in ((truth, ["hi", "lo"]), (truth.reorder_categories(["hi", "lo"]), None)):
        options = {"labels": labels, "target_names": ["H", "L"]}
        ours = classification_report(truth=rows, predicted=predicted, **options)
        assert ours == metrics.classification_report(rows, predicted, **options)


@pytest.mark.parametrize(
    ("predicted", "labels", "message"),
    [
        ([0, 1], ["no", "yes"], "only one of them is text"),
        ([0.2, 0.9], [0, 1], "prob"),
        (["no", "yes"], [0, 1], "no class"),
    ],
)
def test_listed_labels_do_not_turn_a_mix_up_into_zeros(predicted, labels, message):
    with pytest.raises(InputError, match=message):
        classification_report(truth=[0, 1], predicted=predicted, labels=labels)
