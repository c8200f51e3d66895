import numpy as np
import pandas as pd
import pytest

import broodnet as bn


@pytest.mark.parametrize("n_rows", [1, 15, 200, 3000])
def test_rows_like_those_of_training_have_not_drifted(classifier, simulate, n_rows):
    for seed in range(3, 8):
        assert not classifier.drift(simulate(n_rows, seed)[0])["drifted"].any()


def test_changes_are_ranked_by_their_effect_and_not_their_size(regressor, simulate):
    rows = simulate(2000, 2)[0]
    moved = rows.assign(age=rows["age"] + 6, noise=rows["noise"] + 2)
    found = regressor.drift(moved).set_index("column")
    assert found.index[found["drifted"]].tolist() == ["age", "noise"]
    assert found["change"]["noise"] > 2 * found["change"]["age"]
    shift = (regressor.predict(rows.assign(age=moved["age"])) - regressor.predict(rows)).mean()
    assert found["effect"]["age"] == pytest.approx(shift, rel=0.2)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("town", lambda x: "Cedar", "100% Cedar"),
        ("town", lambda x: x.replace("Ash", "Aspen"), "rare or unseen"),
        ("age", lambda x: x * 0 + 50_000, "median 50000"),
        ("age", lambda x: x.where(x.index % 2 == 0), "50% missing"),
        ("noise", lambda x: np.nan, "100% missing"),
        ("seen", lambda x: pd.Timestamp("2024-05-06"), "median 2024-05-06"),
        ("note", lambda x: x.str.replace("fine", "fever"), ""),
    ],
)
def test_each_kind_of_change_is_found_and_named(classifier, rows, name, change, words):
    found = classifier.drift(rows.assign(**{name: change(rows[name])}))
    assert found["column"][found["drifted"]].tolist() == [name] and words in found["new"][0]


def test_repeated_patients_raise_no_false_alarm():
    train, _ = bn.simulate_visits()
    model = bn.Classifier(random_state=1, epochs=2).fit(train, "admitted", groups="patient")
    for seed in range(1, 6):
        assert not model.drift(bn.simulate_visits(seed)[0][:300])["drifted"].any()


def test_other_rows_as_the_reference(classifier, rows):
    older = rows.assign(age=rows["age"] + 30)
    assert not classifier.drift(older, reference=older)["effect"].any()
    assert classifier.drift(rows, reference=older)["drifted"].tolist() == [True, False, False, False, False]
    with pytest.raises(bn.InputError, match="`X` has no rows"):
        classifier.drift(rows[:0])
