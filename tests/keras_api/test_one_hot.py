import numpy as np
import pandas as pd
import pytest

from broodnet import InputError, to_categorical


@pytest.mark.parametrize(
    "codes",
    [[2, 0, 2], [2.0, 0.0, 2.0], [[2], [0], [2]], np.uint8([2, 0, 2]), pd.Series([2, 0, 2], dtype="Int64")],
)
def test_codes_count_from_zero(codes):
    assert to_categorical(codes).tolist() == [[0, 0, 1], [1, 0, 0], [0, 0, 1]]
    assert to_categorical(codes, num_classes=300.0).shape == (3, 300)


def test_shapes_are_keras():
    assert to_categorical(1, 3).tolist() == [0, 1, 0]
    assert to_categorical([[0, 1], [2, 0]]).shape == (2, 2, 3)
    assert to_categorical([], 3).shape == (0, 3)
    assert to_categorical([True, False]).tolist() == [[0, 1], [1, 0]]


def test_text_and_categories_name_their_columns():
    encoded = to_categorical(pd.Series(["b", "a", "b"], index=[7, 8, 9]))
    assert encoded.to_dict() == {"a": {7: 0, 8: 1, 9: 0}, "b": {7: 1, 8: 0, 9: 1}}
    encoded = to_categorical(pd.Categorical([5, 3], categories=[5, 4, 3]))
    assert list(encoded) == [5, 4, 3]
    assert encoded.to_numpy().tolist() == [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("x", "num_classes", "message"),
    [
        ([0, 0.5, 1], None, "fractional code 0.5 at position 2 of 3.*scaled"),
        ([-1, 1], None, "negative code -1"),
        ([0, None], None, "missing code at position 2"),
        (["a", None], None, "missing label at position 2"),
        ([1, 2, 3], 3, "code 3 .*subtract 1"),
        (["a", "b"], 3, "2 levels"),
        ([0, np.inf], None, "past the limit"),
        ([0, 20240101], None, "past the limit"),
        (np.arange(90_000), None, "sparse_categorical_crossentropy"),
        ([0], 10**9, "`num_classes`"),
        ([], None, "empty"),
        ([[0], [1, 2]], None, "`x` must"),
    ],
)
def test_refusals_say_why(x, num_classes, message):
    with pytest.raises(InputError, match=message):
        to_categorical(x, num_classes)
