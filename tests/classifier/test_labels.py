import numpy as np
import pandas as pd
import polars as pl
import pytest

import broodnet as bn


def quick(**options):
    return bn.Classifier(epochs=2, folds=2, random_state=1, **options)


def test_an_input_is_never_taken_for_a_respelled_label(mixed):
    table, labels = mixed()
    table["Bought"] = labels.to_numpy()[::-1]  # Last year's, say.
    model = quick().fit(table, labels)
    with pytest.raises(bn.InputError, match="lacks the column 'bought'"):
        model.evaluate(table)


def test_score_finds_labels_as_evaluate_does(model, mixed):
    table, labels = mixed(seed=1)
    whole, right = table.assign(bought=labels), np.mean(model.predict(table) == labels)
    assert model.score(whole) == model.score(whole, "bought") == pytest.approx(right)
    with pytest.raises(bn.InputError, match="No row has a label"):
        model.score(table, [None] * len(table))


def test_a_model_of_unnamed_labels_asks_for_them(mixed):
    table, labels = mixed()
    with pytest.raises(bn.InputError, match="does not know its label's column"):
        quick().fit(table, labels.to_numpy()).evaluate(table)


def test_labels_in_another_order_are_refused(model, mixed):
    table, labels = mixed()
    shuffled = table.sample(frac=1, random_state=0)
    for call in (
        quick().fit,
        model.evaluate,
        model.score,
        lambda *rows: bn.permutation_importance(model, *rows),
    ):
        with pytest.raises(bn.InputError, match="same index in different orders"):
            call(shuffled, labels)
    assert model.score(shuffled, labels.loc[shuffled.index]) == pytest.approx(model.score(table, labels))
    # An index that was reset on one side says nothing about the order.
    part = shuffled[:100]
    assert model.score(part.reset_index(), labels[part.index]) == model.score(part, labels[part.index])


@pytest.mark.parametrize("library", [pd.DataFrame, pl.from_pandas])
@pytest.mark.parametrize(
    "pick", [lambda t: t["bought"], lambda t: t[["bought"]], lambda t: t["bought"].to_numpy()]
)
def test_the_label_left_in_the_table_is_no_input(mixed, library, pick):
    table, labels = mixed()
    whole = library(table.assign(bought=labels))
    with pytest.warns(bn.BroodnetWarning, match="'bought' holds the labels themselves"):
        model = quick().fit(whole, pick(whole))
    assert model.target_name_ == "bought"
    np.testing.assert_array_equal(model.predict_proba(table), quick().fit(table, labels).predict_proba(table))


def test_a_column_that_only_shares_the_name_is_an_input(mixed):
    table, _ = mixed()
    assert "colour" in quick().fit(table, table["colour"].shift(-1)).schema_.required


def test_a_one_column_frame_names_the_label(mixed):
    table, labels = mixed()
    assert quick().fit(table, labels.to_frame()).target_name_ == "bought"


def test_a_threshold_for_three_classes_is_refused_before_training(mixed):
    model = quick(threshold={"sensitivity": 0.9})
    with pytest.raises(bn.InputError, match="needs two classes, not 3"):
        model.fit(mixed()[0], np.arange(400) % 3)
    assert not hasattr(model, "classes_")


def test_score_refuses_weights_in_another_order(model, mixed):
    table, labels = mixed()
    with pytest.raises(bn.InputError, match="`sample_weight` have the same index"):
        model.score(table, labels, table["visits"][::-1])


@pytest.mark.filterwarnings("ignore:.*are training rows")
def test_the_model_and_the_confusion_matrix_agree_on_the_classes():
    y = pd.Series(["yes", "yes ", "no", "no"] * 30)
    y[0] = "YES"
    x = pd.DataFrame({"x": (y != "no") + np.random.default_rng(0).normal(0, 0.1, 120)})
    with pytest.warns(bn.BroodnetWarning, match="one class"):
        model = bn.Classifier(random_state=1).fit(x, y)
    counted = bn.confusion_matrix(truth=y, predicted=model.predict(x))
    assert counted.labels == model.classes_.tolist() == list(bn.to_categorical(y).columns) == ["no", "yes"]
    assert counted.overall["Accuracy"] == model.evaluate(x, y).accuracy == 1
