import numpy as np
import pandas as pd
import pytest

from broodnet import InputError
from broodnet.data.table import as_table
from broodnet.data.values.dates import read_dates
from broodnet.data.values.numbers import parse_number


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.ones(3), "Reshape your data"),
        (pd.Series([1, 2]), "Reshape your data"),
        (np.ones((12, 0)), r"0 feature\(s\) \(shape=\(12, 0\)\) while a minimum of 1 is required."),
        (np.ones((2, 2)) * 1j, "Complex data not supported"),
        ([[1, 2], [3]], "differ in length"),
        ({"a": [1, 2], "b": [1]}, "'b' has 1 rows"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "called 'a'"),
        (None, "must be a table"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        as_table(data)


def test_names_and_rows():
    table = as_table([[1, "a"], [2.5, "b"]])
    assert as_table(table) is table
    assert (table.names, table.has_names, table.n_rows) == (("x0", "x1"), False, 2)
    assert table.take([1]).column(0).values == [2.5]
    assert not as_table(pd.DataFrame(np.eye(2))).has_names
    assert as_table({"a": 1, "b": "x"}).n_rows == 1


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ("1,234", ".", 1234),
        ("1,234", ",", 1.234),
        ("1.234,5", ".", 1234.5),
        ("0,123", ".", 0.123),
        ("12,34,567", ".", 1234567),
        ("1\xa0234", ".", 1234),
        ("($1,200.50)", ".", -1200.5),
        ("45%", ".", 0.45),
        ("3.5-", ".", -3.5),
        ("14.6 9", ".", np.nan),
        ("1_000", ".", np.nan),
        ("1,2,3", ".", np.nan),
    ],
)
def test_numbers_in_text(text, decimal, expected):
    np.testing.assert_equal(parse_number(text, decimal), expected)


@pytest.mark.parametrize(
    "style",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S+09:00",
        "%d/%m/%Y %I:%M %p",
        "%b %d, %Y",
        "%d-%b-%y",
        "%Y. %m. %d.",
    ],
)
def test_dates_agree_with_pandas(style):
    texts = pd.date_range("1971-01-01", periods=100, freq="251234min").strftime(style).tolist()
    expected = [pd.to_datetime(x, format=style.replace("+09:00", "%z")).timestamp() for x in texts]
    for parts in ([texts], [[text] for text in texts]):
        found = [dates.by_day - np.nan_to_num(dates.offsets) for dates in map(read_dates, parts)]
        assert np.concatenate(found).tolist() == expected
