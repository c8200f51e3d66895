from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import broodnet as bn


@pytest.fixture(scope="module")
def mammography(data):
    table = pd.read_csv(data / "tables/mammography.csv")
    return bn.split_data(table, stratify="target", test_size=0.4, random_state=0)


def test_the_estimate_matches_new_rows(mixed):
    table, labels = mixed(20_000, seed=99)
    models = [bn.Classifier(random_state=seed).fit(*mixed(300, seed)) for seed in range(12)]
    flattery = [model.oof_.accuracy - model.score(table, labels) for model in models]
    assert np.mean(flattery) < 0.015


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_goal_holds_on_new_rows_with_a_rare_class(mammography, class_weight):
    train, test = mammography
    model = bn.Classifier(random_state=1, class_weight=class_weight, threshold={"sensitivity": 0.9})
    scores = model.fit(train, "target").evaluate(test)
    positive = test["target"] == model.positive_class_
    assert positive.mean() < 0.03
    assert scores.rates["sensitivity"].upper >= 0.9
    assert scores.specificity == pytest.approx(model.threshold_.specificity.value, abs=0.04)
    chance = model.predict_proba(test)[:, list(model.classes_).index(model.positive_class_)]
    np.testing.assert_array_equal(
        model.predict(test) == model.positive_class_, chance >= model.threshold_.value
    )
    assert chance.mean() == pytest.approx(positive.mean(), rel=0.2)
    assert chance[chance < 0.02].mean() < 0.006


def test_class_weight_moves_decisions(model, mixed):
    table, labels = mixed()
    eager = bn.Classifier(random_state=1, class_weight={"yes": 8}).fit(table, labels)
    assert eager.oof_.sensitivity > model.oof_.sensitivity + 0.1


def test_a_goal_out_of_reach_keeps_the_fit(mixed):
    model = bn.Classifier(random_state=1, threshold={"sensitivity": 0.9999})
    with pytest.raises(bn.InputError, match="No threshold"):
        model.fit(*mixed())
    assert model.choose_threshold(sensitivity=0.8).oof_.sensitivity >= 0.8


def test_a_saved_model_is_whole(mixed, tmp_path):
    table, labels = mixed()
    options = {"hidden": (np.int64(9),), "roles": {"visits": "category"}, "class_weight": {"yes": 2}}
    model = bn.Classifier(random_state=1, threshold={"precision": 0.7}, **options).fit(table, labels)
    model.save(tmp_path / "m.brood")
    loaded = bn.load(tmp_path / "m.brood")
    assert (str(loaded), loaded.get_params()) == (str(model), model.get_params())
    np.testing.assert_array_equal(loaded.predict_proba(table), model.predict_proba(table))
    np.testing.assert_array_equal(loaded.predict(table), model.predict(table))
    assert (
        loaded.choose_threshold(sensitivity=0.8).threshold_
        == model.choose_threshold(sensitivity=0.8).threshold_
    )


def test_a_file_of_format_1_opens_whole():
    """It was trained on simulated chicks."""
    model = bn.load(Path(__file__).parents[1] / "stored/classifier-1.brood")
    rows = {
        "wing_length": [240, 258],
        "tail_length": [64, 67],
        "comb_height": [None, 32],
        "farm": ["north", None],
        "hatched": ["2021-03-04", "2022-01-01"],
    }
    np.testing.assert_allclose(model.predict_proba(rows)[:, 0], [0.071208, 0.000507], atol=1e-5)
    assert model.predict(rows).tolist() == ["other", "other"]
    assert (model.positive_class_, model.class_weight, model.target_name_) == ("b", {"b": 2}, "breeds")
    assert model.threshold_.value == pytest.approx(0.531708, abs=1e-6)
    assert model.oof_.accuracy == pytest.approx(225 / 240)


def test_a_goal_is_printed_once_and_outlives_a_new_fit(mixed):
    model = bn.Classifier(random_state=1).fit(*mixed()).choose_threshold(sensitivity=0.9)
    assert "for a sensitivity of at least 0.9" in str(model) and str(model).count("Specificity") == 1
    assert clone(model).fit(*mixed()).threshold_ == model.threshold_
