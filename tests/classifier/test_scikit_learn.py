import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import broodnet as bn


def expected_failures(_):
    reason = "repeated rows fall into other folds and batches"
    return {f"check_sample_weight_equivalence_on_{form}_data": reason for form in ("dense", "sparse")}


@pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")
@parametrize_with_checks([bn.Classifier()], expected_failed_checks=expected_failures)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline_with_text_labels(mixed):
    pipeline = make_pipeline(FunctionTransformer(), bn.Classifier(random_state=0))
    grid = {"classifier__hidden": [(8,), (16, 16)]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc", error_score="raise").fit(*mixed())
    assert search.best_score_ > 0.8


def test_pickle_and_clone_give_the_same_model(model, mixed):
    table, labels = mixed()
    for twin in (pickle.loads(pickle.dumps(model)), clone(model).fit(table, labels)):
        np.testing.assert_array_equal(twin.predict_proba(table), model.predict_proba(table))


@pytest.mark.filterwarnings("ignore:.*are training rows")
def test_numerals_as_text_are_ordered_as_scikit_learn_orders_them(mixed):
    table, labels = mixed()
    labels = labels.map({"yes": "10", "no": "2"})
    model = bn.Classifier(random_state=0).fit(table, labels)
    assert list(model.classes_) == ["10", "2"]
    assert model.positive_class_ == model.oof_.positive_class == "10"
    assert log_loss(labels, model.predict_proba(table)) == pytest.approx(
        model.evaluate(table, labels).log_loss
    )
    assert log_loss(labels, model.oof_proba_.round(5)[:, 1]) == pytest.approx(model.oof_.log_loss, abs=1e-3)


def test_score_counts_a_class_that_training_lacked_as_a_miss(model, mixed):
    table, _ = mixed(10)
    labels = model.predict(table)
    labels[0] = "maybe"
    assert model.score(table, labels) == 0.9
