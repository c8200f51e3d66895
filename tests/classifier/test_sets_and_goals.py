import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn import metrics
from sklearn.base import clone

import broodnet as bn
from broodnet.tasks.sets import least_probabilities
from broodnet.tasks.task import Outcomes


def draw(n_rows, shares, seed=0):
    """Simulated classes around a corner each."""
    rng = np.random.default_rng(seed)
    y = rng.choice(len(shares), n_rows, p=shares)
    return rng.normal(size=(n_rows, 3)) + 1.5 * np.eye(3)[y], y


def fitted(shares, **options):
    return bn.Classifier(random_state=1, hidden=8, epochs=10, **options).fit(*draw(4000, shares))


@pytest.mark.parametrize("shares", [(0.95, 0.05), (0.75, 0.2, 0.05)])
def test_sets_cover_each_class(shares):
    model = bn.Classifier(random_state=1, hidden=8, epochs=5).fit(*draw(20_000, shares))
    x, y = draw(20_000, shares, 1)
    sets = model.predict_sets(x)
    assert sets.dtype == bool and sets.shape == (len(x), len(shares))
    assert_allclose([sets[y == code, code].mean() for code in model.classes_], 0.9, atol=0.04)
    assert (model.predict_sets(x, 0.95) >= sets).all()
    assert_array_equal(model.predict_sets(x[:1]), sets[:1])


@pytest.mark.parametrize("n_rows", [8, 9, 18, 19, 100, 199])
def test_the_bound_is_the_conformal_rank(n_rows):
    own = np.random.default_rng(0).permutation(np.arange(1, n_rows + 1)) / 1000
    found = least_probabilities(Outcomes(np.zeros(n_rows, int)), np.column_stack([own, 1 - own]), 0.9)
    assert found.tolist() == [(n_rows + 1) // 10 / 1000, 0]


def test_weights_count_in_the_bound():
    own = np.linspace(0, 1, 10_001)[:, None]
    found = least_probabilities(Outcomes(np.zeros(len(own), int), own[:, 0] + 1e-9), own, 0.91)
    assert found[0] == pytest.approx(0.3, abs=0.002)


def test_a_class_with_too_few_rows_is_in_every_set(capsys):
    x, y = draw(300, (0.5, 0.5))
    y[:4] = 2
    model = bn.Classifier(random_state=1).fit(x, y)
    assert model.predict_sets(x)[:, 2].all() and "in every set: 2" in capsys.readouterr().err
    with pytest.raises(bn.InputError, match="`level` must be above 0"):
        model.predict_sets(x, 90)


def test_known_and_new_subjects_each_get_their_own_sets():
    rng = np.random.default_rng(0)
    leanings = rng.normal(0, 3, 600)

    def visits(who):
        x = rng.normal(size=len(who))
        rows = pd.DataFrame({"patient": [f"P{each}" for each in who], "x": x})
        return rows, (x + leanings[who] + rng.logistic(size=len(who)) > 0).astype(int)

    model = bn.Classifier(random_state=1, roles={"patient": "subject"}).fit(*visits(np.arange(3000) // 10))
    sizes = []
    for first in (0, 300):
        rows, y = visits(first + np.arange(3000) // 10)
        sets = model.predict_sets(rows)
        assert sets[np.arange(len(y)), y].mean() == pytest.approx(0.9, abs=0.04)
        sizes.append(sets.sum(axis=1).mean())
    assert sizes[0] < sizes[1] - 0.2


def test_a_plain_threshold():
    model = fitted((0.8, 0.2), threshold=0.3)
    x, _ = draw(500, (0.8, 0.2), 1)
    for each in (model, pickle.loads(pickle.dumps(model)), clone(model).fit(*draw(300, (0.8, 0.2)))):
        assert_array_equal(each.predict(x), each.predict_proba(x)[:, 1] >= 0.3)
    assert model.choose_threshold(0.6).threshold_.value == 0.6


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("f1", metrics.f1_score),
        ("macro_f1", lambda *pair: metrics.f1_score(*pair, average="macro")),
        ("balanced_accuracy", metrics.balanced_accuracy_score),
    ],
)
def test_no_other_threshold_scores_better(name, score):
    scores = fitted((0.9, 0.1), threshold=name).oof_
    others = [score(scores.truth, scores.probabilities[:, 1] >= cut) for cut in np.arange(0.02, 0.9, 0.02)]
    assert score(scores.truth, scores.predicted) >= max(others) - 0.002


def test_goals_for_three_classes_hold_on_new_rows(tmp_path):
    shares = (0.85, 0.1, 0.05)
    model = fitted(shares, positive=2)
    x, y = draw(20_000, shares, 1)
    plain = model.predict(x)
    for name, score in {
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "macro_f1": lambda *pair: metrics.f1_score(*pair, average="macro"),
        "f1": lambda *pair: metrics.f1_score(*pair, average=None)[2],
    }.items():
        model.choose_threshold(best=name).save(tmp_path / "model.brood")
        assert score(y, bn.load(tmp_path / "model.brood").predict(x)) > score(y, plain) + 0.01
    factors = model.choose_threshold(best="balanced_accuracy").threshold_
    assert factors.score == pytest.approx(model.oof_.balanced_accuracy)


def test_probabilities_move_to_another_prevalence(tmp_path):
    model = fitted((0.5, 0.5), threshold={"costs": {"false_positive": 1, "false_negative": 4}})
    x, y = draw(30_000, (0.97, 0.03), 1)
    before = model.predict_proba(x)
    seen = draw(4000, (0.5, 0.5))[1].mean()
    sets = model.predict_sets(x)
    model.set_prevalence(0.2).set_prevalence(0.03).save(tmp_path / "model.brood")
    moved = bn.load(tmp_path / "model.brood")
    by_bayes = softmax(np.log(before * [0.97 / (1 - seen), 0.03 / seen]), axis=1)
    assert_allclose(moved.predict_proba(x), by_bayes, atol=1e-9)
    assert_allclose(clone(moved).fit(*draw(4000, (0.5, 0.5))).predict_proba(x), by_bayes, atol=1e-9)
    scores = moved.evaluate(x, y)
    assert abs(scores.calibration_intercept) < 0.25
    assert moved.oof_.majority_baseline == pytest.approx(0.97)
    assert moved.threshold_.value == pytest.approx(0.2, abs=0.05)
    assert (moved.predict_sets(x) == sets).mean() > 0.999
    assert_allclose(moved.contributions(x[:3]).sum(axis=1), by_bayes[:3, 1], atol=1e-9)


def test_keras_gets_the_moved_probabilities():
    x, y = draw(200, (0.4, 0.3, 0.3))
    model = bn.Classifier(random_state=1, epochs=2, folds=2, prevalence={"10": 0.01})
    model.fit(x, np.array(["2", "10", "3"])[y])
    assert_allclose(model.to_keras()(model.network_inputs(x)), model.predict_proba(x), atol=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prevalence": 0.1}, "give their shares by name"),
        ({"prevalence": {0: 5}}, "below 1"),
        ({"prevalence": {0: 0.6, 1: 0.5}}, "add up to 1.1"),
        ({"prevalence": {0: 0.2, 1: 0.2, 2: 0.2}}, "must add up to 1"),
        ({"prevalence": {7: 0.2}}, "must name one of the classes"),
        ({"threshold": "f1"}, "named as `positive`"),
        ({"threshold": "best"}, '`threshold` must be one of "f1"'),
    ],
)
def test_refusals(options, message):
    with pytest.raises(bn.InputError, match=message):
        bn.Classifier(**options).fit(*draw(60, (0.4, 0.3, 0.3)))
