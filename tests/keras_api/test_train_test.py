import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.model_selection import train_test_split

import broodnet as bn
from broodnet import InputError, split_data, to_categorical

ROWS = np.arange(100)
CODES = np.repeat([0, 1, 2], [60, 30, 10])


@pytest.mark.parametrize(
    "sizes",
    [{}, {"test_size": 0.333}, {"train_size": 0.777}, {"test_size": 7}, {"train_size": 0.5, "test_size": 11}],
)
def test_sizes_are_scikit_learns(sizes):
    ours = split_data(ROWS, CODES, **sizes)
    assert list(map(len, ours)) == list(map(len, train_test_split(ROWS, CODES, **sizes)))
    assert not set(ours[0]) & set(ours[1])
    unshuffled = split_data(ROWS, shuffle=False, stratify=None, **sizes)
    assert list(map(list, unshuffled)) == list(map(list, train_test_split(ROWS, shuffle=False, **sizes)))


def test_rows_are_stratified_shuffled_and_kept_in_step():
    x_train, x_test, y_train, y_test = split_data(ROWS, CODES, test_size=0.2, random_state=0)
    assert np.bincount(y_test).tolist() == [12, 6, 2]
    assert (CODES[x_train] == y_train).all()
    assert (CODES[x_test] == y_test).all()
    assert list(y_train) != sorted(y_train)


def test_every_form_of_the_label_gives_the_same_split():
    expected = split_data(ROWS, CODES, random_state=3)[1].tolist()
    text = np.array(["z", "a", "m"])[CODES]
    for labels in (text, list(text), pd.Series(text), to_categorical(CODES), to_categorical(text)):
        assert split_data(ROWS, labels, random_state=3)[1].tolist() == expected
    for frame in (
        pd.DataFrame({"row": ROWS, "y": text}, index=ROWS[::-1]),
        pl.DataFrame({"row": ROWS, "y": text}),
    ):
        assert split_data(frame, stratify="y", random_state=3)[1]["row"].to_list() == expected
    assert (
        split_data(sparse.coo_matrix(ROWS[:, None]), CODES, random_state=3)[1].toarray()[:, 0].tolist()
        == expected
    )
    assert split_data(ROWS, CODES, random_state=4)[1].tolist() != expected


def test_a_class_with_one_row_goes_to_training():
    assert "rare" in split_data(["rare", *"aaaaaaaaa"], test_size=0.8, random_state=0)[0]


@pytest.mark.parametrize(
    ("arrays", "options", "message"),
    [
        ((ROWS, CODES[1:]), {}, "equally many rows"),
        ((ROWS, ROWS / 7), {}, "100 distinct values"),
        ((ROWS, CODES), {"test_size": 100}, "both sides"),
        ((ROWS, CODES), {"test_size": 1.0}, "`test_size`"),
        ((ROWS, CODES), {"shuffle": False}, "can't be stratified"),
        ((ROWS, CODES, 0.2), {}, "by name"),
        ((pd.DataFrame({"x": ROWS, "breeds": CODES}),), {}, "Name the label"),
        ((pd.DataFrame({"breeds": CODES}),), {"stratify": "breed"}, "Did you mean 'breeds'"),
    ],
)
def test_refusals(arrays, options, message):
    with pytest.raises(InputError, match=message):
        split_data(*arrays, **options)


def test_labels_in_another_order_are_refused():
    table = pd.DataFrame({"size": range(8), "label": list("aaaabbbb")})
    with pytest.raises(bn.InputError, match="same index in different orders"):
        bn.split_data(table[::-1], table["label"])
