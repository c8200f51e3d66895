import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from broodnet import BroodnetWarning, InputError, RangeScaler

TRAIN = {"a": [10, 20, None], "kind": ["x", "y", "x"], "b": [1.0, 3.0, 5.0], "ok": [True, False, True]}
FRAMES = [dict, pd.DataFrame, pl.DataFrame, lambda columns: pd.DataFrame(columns).convert_dtypes()]


def test_arrays_agree_with_scikit_learn_and_invert():
    train, new = np.random.default_rng(0).normal(size=(2, 50, 4))
    train[3, 1] = new[5, 2] = np.nan
    scaler, untouched = RangeScaler((-1, 2)).fit(train), new.copy()
    np.testing.assert_allclose(scaler.transform(new), MinMaxScaler((-1, 2)).fit(train).transform(new))
    np.testing.assert_allclose(scaler.inverse_transform(scaler.transform(new)), untouched)
    np.testing.assert_array_equal(new, untouched)


def test_narrow_integers_do_not_wrap_around():
    assert RangeScaler().fit(np.uint8([[100], [200]])).transform(np.uint8([[0]])).tolist() == [[-1]]


@pytest.mark.parametrize("frame", FRAMES)
def test_frames_are_matched_by_name_and_come_back_in_training_order(frame):
    scaler = RangeScaler().fit(frame(TRAIN))
    new = frame({"id": [1, 2], "b": [9.0, 1.0], "ok": [True, False], "a": [15, None]})
    scaled = scaler.transform(new)
    assert type(scaled) is type(new)
    assert list(getattr(scaled, "columns", scaled)) == ["a", "b", "ok", "id"]
    np.testing.assert_array_equal(np.asarray(scaled["a"]), [0.5, np.nan])
    assert [list(scaled[name]) for name in ("b", "ok", "id")] == [[2, 0], [True, False], [1, 2]]
    assert list(new["b"]) == [9, 1]


def test_pandas_index_and_categories_are_kept():
    frame = pd.DataFrame({0: [1, 3, 2], 1: pd.Categorical([5, 6, 5])}, index=[4, 4, 1])
    expected = pd.DataFrame({0: [0, 1, 0.5], 1: pd.Categorical([5, 6, 5])}, index=[4, 4, 1])
    pd.testing.assert_frame_equal(RangeScaler().fit_transform(frame), expected)


def test_a_nested_list_is_matched_by_position():
    scaler = RangeScaler().fit(pd.DataFrame(TRAIN))
    assert scaler.transform([[15, "x", 2, True]]).tolist() == [[0.5, "x", 0.25, True]]


def test_constant_and_empty_columns_are_left_alone():
    with pytest.warns(BroodnetWarning, match="column 1, 2 "):
        scaler = RangeScaler((-1, 1)).fit([[7, np.nan, 0], [7, np.nan, 4]])
    assert scaler.transform([[9, 3, 1]]).tolist() == [[9, 3, -0.5]]


def test_state_survives_json():
    frame = pd.DataFrame(TRAIN)
    scaler = RangeScaler((2, 3)).fit(frame)
    revived = RangeScaler.from_dict(json.loads(json.dumps(scaler.to_dict(), allow_nan=False)))
    pd.testing.assert_frame_equal(revived.transform(frame), scaler.transform(frame), check_exact=True)


def test_works_inside_scikit_learn():
    x = pd.DataFrame({"a": np.arange(40.0), "b": np.arange(40) % 3})
    pipeline = make_pipeline(RangeScaler(), LogisticRegression())
    search = GridSearchCV(pipeline, {"rangescaler__range_bounds": [(0, 1e-6), (-5, 5)]}, cv=2)
    assert search.fit(x, x["b"] > 0).best_estimator_[0].range_bounds == (-5, 5)
    assert make_pipeline(clone(RangeScaler((0, 2)))).fit(x).transform(x)["a"].max() == 2
    columns = make_column_transformer((RangeScaler(), ["b"])).fit(x)
    assert columns.get_feature_names_out().tolist() == ["rangescaler__b"]


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ({"a": [1], "B": [1]}, "lacks column 'b'.*Did you mean 'B'"),
        ({"a": ["1,5"], "b": [1]}, "Column 'a'.*held numbers"),
        ([[1, 2]], "has 2 columns"),
        ([1, 2, 3, 4], "rows and columns"),
        ([[1, 2], [3]], "differ in length"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "several columns named 'a'"),
    ],
)
def test_bad_new_data(x, message):
    with pytest.raises(InputError, match=message):
        RangeScaler().fit(TRAIN).transform(x)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ({"a": [1, np.inf]}, "'a'.*infinite"),
        (np.empty((0, 2)), "empty"),
        ([["1", "2"], ["3", "4"]], "no numeric"),
    ],
)
def test_bad_training_data(x, message):
    with pytest.raises(InputError, match=message):
        RangeScaler().fit(x)


def test_bad_use():
    with pytest.raises(InputError, match="`range_bounds`"):
        RangeScaler((1, 0)).fit(TRAIN)
    with pytest.raises(InputError, match="`fit`"):
        RangeScaler().transform(TRAIN)


def test_masked_values_are_missing():
    x = np.ma.masked_equal([[1], [-999], [3]], -999)
    np.testing.assert_array_equal(RangeScaler().fit_transform(x), [[0], [np.nan], [1]])


def test_feature_names_label_what_transform_returns():
    scaler, turned = RangeScaler().fit(pd.DataFrame(TRAIN)), pd.DataFrame(TRAIN).iloc[:, ::-1]
    assert list(scaler.get_feature_names_out(turned.columns)) == list(scaler.transform(turned))
