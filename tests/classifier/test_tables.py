import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

import broodnet as bn

quiet = pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table.convert_dtypes(),
        lambda table: table.astype({"colour": pd.CategoricalDtype(["red", "unused", "green", "blue"])}),
        lambda table: table[table.columns[::-1]],
        pl.from_pandas,
    ],
)
def test_the_form_of_a_table_does_not_change_the_model(model, mixed, convert):
    table, labels = mixed()
    twin = bn.Classifier(random_state=1).fit(convert(table), labels)
    np.testing.assert_array_equal(twin.predict_proba(table), model.predict_proba(convert(table)))


@pytest.mark.parametrize("n_jobs", [1, 3, -1])
def test_threads_do_not_change_the_model(model, mixed, n_jobs):
    table, labels = mixed()
    twin = bn.Classifier(random_state=1, n_jobs=n_jobs).fit(table, labels)
    np.testing.assert_array_equal(twin.predict_proba(table), model.predict_proba(table))


def test_a_row_does_not_depend_on_the_others(model, mixed):
    table, _ = mixed(40, seed=1)
    alone = np.vstack([model.predict_proba(table[row : row + 1]) for row in range(len(table))])
    np.testing.assert_array_equal(alone, model.predict_proba(table))
    assert model.predict_proba(table[:0]).shape == (0, 2)


def test_a_long_table_is_predicted_in_runs_with_one_warning(model, mixed, monkeypatch):
    table, _ = mixed(20_000, seed=1)
    table.loc[[5, 19_000], "colour"] = "pink"
    with pytest.warns(bn.BroodnetWarning):
        whole = model.predict_proba(table)
    monkeypatch.setattr("broodnet.model.prediction._RUN_CELLS", 1)
    with pytest.warns(bn.BroodnetWarning, match="colour.*pink") as caught:
        np.testing.assert_array_equal(model.predict_proba(table), whole)
    assert len(caught) == 1


def test_only_used_columns_are_needed(model, mixed):
    table, _ = mixed(20)
    assert len(model.predict(table.drop(columns=["constant", "empty"]).assign(extra=1))) == 20
    with pytest.raises(bn.InputError, match="'visits'"):
        model.predict(table.drop(columns="visits"))


def test_sparse_equals_dense():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(120, 9)) * (rng.random((120, 9)) < 0.3)
    y = x.sum(axis=1) > 0
    dense, sparse = (bn.Classifier(random_state=0).fit(each, y) for each in (x, scipy.sparse.csr_array(x)))
    np.testing.assert_array_equal(dense.predict_proba(x), sparse.predict_proba(scipy.sparse.coo_array(x)))


def test_more_columns_than_rows_and_a_class_of_one():
    rng = np.random.default_rng(0)
    y = np.array([0, 1] * 30 + [2])
    x, new = rng.normal(size=(2, 61, 300)) + y[:, None] * (np.arange(300) < 100)
    model = bn.Classifier(random_state=0).fit(x, y)
    assert model.predict_proba(new).shape == (61, 3)
    assert model.score(new, y) > 0.9


@quiet
def test_many_categories_are_learned():
    rng = np.random.default_rng(0)
    shop = rng.integers(3000, size=36_000)
    table = pd.DataFrame({"shop": [f"s{each}" for each in shop]})
    y = (shop % 2 == 0) ^ (rng.random(len(shop)) < 0.1)
    assert bn.Classifier(random_state=0).fit(table, y, groups=False).oof_.accuracy > 0.85


def test_unlabelled_and_weightless_rows_are_left_out(model, mixed, capsys):
    (table, labels), (other, other_labels) = mixed(), mixed(30, seed=5)
    other_labels[:10] = None
    weights = np.r_[np.ones(410), np.zeros(20)]
    twin = bn.Classifier(random_state=1).fit(
        pd.concat([table, other]), pd.concat([labels, other_labels]), weights
    )
    assert "10 of 430 rows" in capsys.readouterr().err
    np.testing.assert_array_equal(twin.predict_proba(table), model.predict_proba(table))
    assert np.isnan(twin.oof_proba_[400:]).all()
    assert (twin.fold_[400:] == -1).all()


def test_groups_stay_in_one_fold_and_keep_the_estimate_honest():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(np.repeat(rng.normal(size=(80, 6)), 8, axis=0)).add_prefix("v")
    table = table.assign(patient=np.repeat(np.arange(80), 8), sick=np.repeat(rng.random(80) < 0.5, 8))
    model = bn.Classifier(random_state=0).fit(table, "sick", groups="patient")
    assert "patient" not in model.feature_names_in_
    assert (pd.Series(model.fold_).groupby(table["patient"]).nunique() == 1).all()
    assert model.oof_.accuracy < 0.7


def test_titanic_as_it_comes(titanic, capsys):
    model = bn.Classifier(random_state=1).fit(titanic, "Survived")
    assert "PassengerId" in capsys.readouterr().err
    assert not {"Name", "PassengerId"} & set(model.schema_.required)
    assert model.oof_.scope.startswith("new rows like the training rows")
    assert model.oof_.accuracy >= 0.79
    assert all(text in str(model) for text in ("Survived", "identifier", "out of fold", "Positive class: 1"))
    with pytest.raises(bn.InputError, match="yes"):
        model.evaluate(titanic, titanic["Survived"].map({1: "yes", 0: "no"}))


@quiet
def test_kidney_disease_through_pandas(data):
    model = bn.Classifier(random_state=1).fit(
        pd.read_csv(data / "messy/kidney_disease.csv"), "classification"
    )
    roles = {name: role for name, role, _ in model.schema_.describe()}
    assert np.bincount(model.oof_.truth).tolist() == [250, 150]
    assert [roles[name] for name in ("id", "pcv", "wc", "rc")] == ["ignore", "number", "number", "number"]


@pytest.mark.parametrize(
    ("options", "change", "message"),
    [
        ({}, lambda y: np.linspace(0, 1, len(y)), "continuous"),
        ({}, lambda y: ["same"] * len(y), "one class"),
        ({}, lambda y: y[1:], "400 rows.*399 labels"),
        ({}, lambda y: None, "requires y to be passed"),
        ({}, lambda y: "colur", "Did you mean 'colour'"),
        ({"positive": "Yess"}, None, "`positive`"),
        ({"class_weight": {"maybe": 2}}, None, "`class_weight`"),
        ({"threshold": 3}, None, "`threshold`"),
        ({"epochs": 2.5}, None, "`epochs`"),
        ({"n_jobs": 0}, None, "`n_jobs`"),
        ({"engine": "torch"}, None, "`engine`"),
        ({"network": "big"}, None, "`network`"),
    ],
)
def test_refusals_name_their_cause(mixed, options, change, message):
    table, labels = mixed()
    with pytest.raises(bn.InputError, match=message):
        bn.Classifier(**options).fit(table, change(labels) if change else labels)


def test_an_infinite_cell_is_named(model, mixed):
    with pytest.warns(bn.BroodnetWarning, match="infinite.*'size'"):
        assert model.predict(mixed(1)[0].assign(size=np.inf))[0] == "yes"


def test_a_row_taken_with_iloc_is_predicted(model, mixed):
    table = mixed(12, seed=1)[0]
    by_row = [model.predict_proba(table.iloc[row])[0] for row in range(len(table))]
    np.testing.assert_allclose(by_row, model.predict_proba(table), atol=1e-5)


def test_a_missing_column_with_no_near_name_lists_those_there_are(mixed):
    with pytest.raises(bn.InputError, match=r"lacks the column 'target'\. It has 'size', 'age'\.$"):
        bn.Classifier().fit(pd.DataFrame({"size": [1, 2], "age": [3, 4]}), "target")
