"""Trees as arrays, against the scikit-learn models that grew them."""

import numpy as np
import pytest
from sklearn import ensemble

from broodnet.trees import growing
from broodnet.trees.forest import Forest, Trees
from broodnet.trees.walking import ForestPredictor


@pytest.fixture
def grown(monkeypatch):
    """The scikit-learn models, as they are fitted."""
    models = []
    for name in ("ExtraTrees", "HistGradientBoosting"):
        for kind in (getattr(ensemble, f"{name}Classifier"), getattr(ensemble, f"{name}Regressor")):

            def fit(self, *rows, original=kind.fit, **options):
                models.append(self)
                return original(self, *rows, **options)

            monkeypatch.setattr(kind, "fit", fit)
    return models


def rows_of(present, n_classes):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1200, 4)).round(1).astype(np.float32)
    amounts = x[:, 0] * x[:, 1] + rng.normal(size=1200) / 2
    labels = (
        amounts if present is None else np.take(present, amounts.argsort().argsort() * len(present) // 1200)
    )
    return growing.Rows(x, labels.astype(np.float32), rng.uniform(0.5, 2, 1200), n_classes)


def sums_of(trees, x):
    forest = Forest(4, len(trees.bias), [array.shape for array in trees])
    return ForestPredictor(forest, forest.checked_weights(trees))(x, False)


TARGETS = [(None, None), ([0, 1], 2), ([0, 1, 2], 3), ([0, 2], 3), ([1, 2, 4], 5)]


@pytest.mark.parametrize(("present", "n_classes"), TARGETS)
def test_randomised_trees_predict_as_scikit_learn_does(grown, present, n_classes):
    rows = rows_of(present, n_classes)
    trees = growing.randomised(rows, np.random.default_rng(0), n_estimators=5, min_samples_leaf=3)
    (model,) = grown
    expected = model.predict_proba(rows.x) if n_classes else model.predict(rows.x)[:, None]
    np.testing.assert_allclose(sums_of(trees, rows.x)[:, present or [0]], expected, atol=1e-5)


@pytest.mark.parametrize(("present", "n_classes"), TARGETS)
def test_boosted_trees_predict_as_scikit_learn_does_at_its_best_round(grown, present, n_classes):
    rows = rows_of(present, n_classes)
    bias = np.zeros(n_classes if n_classes and n_classes > 2 else 1)
    trees = growing.boosted(rows, bias, np.random.default_rng(0), max_iter=60, learning_rate=0.3)
    (model,) = grown
    stages = model.staged_decision_function(rows.x) if n_classes else model.staged_predict(rows.x)
    expected = list(stages)[model.validation_score_.argmax() - 1].reshape(1200, -1)
    sums = sums_of(trees, rows.x)
    if len(bias) > 1:
        sums = sums[:, present] if len(present) > 2 else np.diff(sums[:, present])
    np.testing.assert_allclose(sums, expected, atol=1e-4)


def test_a_fold_with_one_class_gives_the_bias():
    trees = growing.boosted(rows_of([1], 2), np.array([0.5]), np.random.default_rng(0))
    assert (sums_of(trees, np.zeros((3, 4), np.float32)) == 0.5).all()


@pytest.mark.parametrize(
    ("part", "place", "value"),
    [
        ("forks", (1, 2), 0),
        ("forks", (0, 3), 1e6),
        ("forks", (0, 2), -1e6),
        ("forks", (0, 0), 4),
        ("roots", (0, 0), 1e6),
        ("roots", (0, 1), 1),
        ("forks", (0, 2), 1.5),
    ],
)
def test_stored_trees_that_loop_or_lead_outside_are_refused(part, place, value):
    trees = growing.randomised(rows_of(None, None), np.random.default_rng(0), n_estimators=2)
    getattr(trees, part)[place] = value
    with pytest.raises(ValueError, match="a tree leads"):
        sums_of(Trees(*trees), np.zeros((1, 4), np.float32))
