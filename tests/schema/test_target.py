import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from broodnet import BroodnetWarning, InputError
from broodnet.schema import Target

NUMBERS = [10, 2, 1, 2, 10, 1, 1, 2, 10, 10]
TEXTS = [str(number) for number in NUMBERS]


@pytest.mark.parametrize(
    "y",
    [
        NUMBERS,
        TEXTS,
        np.array(NUMBERS, dtype=np.float32),
        np.array(NUMBERS)[:, None],
        pd.Categorical(TEXTS, categories=["2", "unused", "10", "1"]),
        pd.Series(NUMBERS, dtype="Int64"),
        pd.DataFrame({"y": TEXTS}),
        pl.Series(TEXTS),
        pa.array(NUMBERS),
    ],
)
def test_codes_do_not_depend_on_the_type(y):
    codes = Target.learn(y).encode(y)
    assert codes.dtype == np.int32
    assert codes.tolist() == Target.learn(NUMBERS).encode(y).tolist() == [2, 1, 0, 1, 2, 0, 0, 1, 2, 2]


@pytest.mark.parametrize(
    "y",
    [
        np.array(["b", "Z", "é", "a", "None"]),
        np.array(["b", "a"], dtype=object),
        np.array([True, False]),
        np.array([3, -1], dtype=np.int8),
        np.array([2.0, 1.0], dtype=np.float32),
    ],
)
def test_classes_equal_numpys_and_survive_json(y):
    classes = Target.from_dict(json.loads(json.dumps(Target.learn(y).to_dict()))).classes
    np.testing.assert_array_equal(classes, np.unique(y), strict=True)


def test_spellings_are_one_class():
    y = ["ckd\t", "ckd", "CKD", "ckd", "notckd", "", None, np.nan, "?", pd.NA]
    with pytest.warns(BroodnetWarning, match="one class"):
        target = Target.learn(y)
    assert target.classes.tolist() == ["ckd", "notckd"]
    assert target.encode(y).tolist() == [0, 0, 0, 0, 1, -1, -1, -1, -1, -1]


def test_unknown_labels_are_named():
    target = Target.learn([0, 1])
    assert target.encode([1.0, "1", "TRUE", False]).tolist() == [1, 1, 1, 0]
    assert target.code_of("1", "positive") == 1
    with pytest.raises(InputError, match="'yes', 'no'"):
        target.encode(["yes", "no"])
    with pytest.raises(InputError, match=r"`positive`.*Did you mean 'sick'"):
        Target.learn(["sick", "well"]).code_of("sik", "positive")


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 0.5, 1], "Unknown label type: continuous"),
        (np.arange(500), "Unknown label type.*continuous"),
        ([1, np.inf], "infinity"),
        ([np.nan] * 3, "no labels"),
        (None, "requires y to be passed"),
        (np.eye(3), "one label a row"),
        ("breeds", "one label a row"),
        (np.array([1j, 2]), "Complex data"),
    ],
)
def test_refusals(y, message):
    with pytest.raises(InputError, match=message):
        Target.learn(y)


@pytest.mark.parametrize(
    ("classes", "dtype"),
    [
        ([], "str"),
        (["a", "A"], "str"),
        ([300], "int8"),
        ([1.5], "int64"),
        ([[1]], "object"),
        (["a"], "U999999"),
    ],
)
def test_rubbish_is_not_loaded(classes, dtype):
    with pytest.raises(ValueError, match=r"class|label"):
        Target.from_dict({"classes": classes, "dtype": dtype})
