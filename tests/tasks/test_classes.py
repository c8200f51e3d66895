import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from broodnet import BroodnetWarning, InputError
from broodnet.data.labels import read_labels
from broodnet.tasks.classes import Classes

NUMBERS = [10, 2, 1, 2, 10, 1, 1, 2, 10, 10]
TEXTS = [str(number) for number in NUMBERS]


def learn(y):
    return Classes.learn(read_labels(y, "y"))


def encode(classes, y):
    return classes.encode(read_labels(y, "y"))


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
def test_output_units_do_not_depend_on_the_type(y):
    for classes in (learn(y), learn(NUMBERS)):
        codes = encode(classes, y)
        assert codes.dtype == np.int32
        assert classes.units[codes].tolist() == [2, 1, 0, 1, 2, 0, 0, 1, 2, 2]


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
    classes = Classes.from_dict(json.loads(json.dumps(learn(y).to_dict()))).labels
    np.testing.assert_array_equal(classes, np.unique(y), strict=True)


def test_spellings_are_one_class():
    y = ["ckd\t", "ckd", "CKD", "ckd", "notckd", "", None, np.nan, " ", pd.NA]
    with pytest.warns(BroodnetWarning, match="one class"):
        target = learn(y)
    assert target.labels.tolist() == ["ckd", "notckd"]
    assert encode(target, y).tolist() == [0, 0, 0, 0, 1, -1, -1, -1, -1, -1]


def test_unknown_labels_are_named():
    target = learn([0, 1])
    assert encode(target, [1.0, "1", "TRUE", False]).tolist() == [1, 1, 1, 0]
    assert target.code_of("1", "positive") == 1
    with pytest.raises(InputError, match="'yes', 'no'"):
        encode(target, ["yes", "no"])
    with pytest.raises(InputError, match=r"`positive`.*Did you mean 'sick'"):
        learn(["sick", "well"]).code_of("sik", "positive")


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 0.5, 1], "Unknown label type: continuous"),
        (np.arange(500), "Unknown label type.*continuous"),
        ([1, np.inf], "infinity"),
        ([np.nan] * 3, "no labels"),
        (np.eye(3), "one label for each row"),
        ("breeds", "one label for each row"),
        (np.array([1j, 2]), "Complex data"),
    ],
)
def test_refusals(y, message):
    with pytest.raises(InputError, match=message):
        learn(y)


@pytest.mark.parametrize(
    ("classes", "dtype"),
    [
        ([], "str"),
        (["a", "a "], "str"),
        ([300], "int8"),
        ([1.5], "int64"),
        ([[1]], "object"),
        (["a"], "U999999"),
    ],
)
def test_rubbish_is_not_loaded(classes, dtype):
    with pytest.raises(ValueError, match=r"class|label"):
        Classes.from_dict({"labels": classes, "dtype": dtype})
