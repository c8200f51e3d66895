import numpy as np
import pandas as pd
import polars as pl
import pytest

from broodnet import InputError
from broodnet.data.labels import cell_texts, declared_order, encode_labels
from broodnet.data.table import as_table

CONTAINERS = {
    "list": list,
    "array": np.array,
    "column": lambda values: np.array(values)[:, None],
    "objects": lambda values: np.array(values, dtype=object),
    "series": pd.Series,
    "nullable": lambda values: pd.Series(values).convert_dtypes(),
    "category": lambda values: pd.Series(values, dtype="category"),
    "frame": lambda values: pd.DataFrame({"y": values}),
    "polars": pl.Series,
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    "levels", [["B", "a", "병"], [0, 3, 7], [-1, 1, 10**12], [0.5, 1.0, 2.0], [False, True]], ids=str
)
def test_every_container_gives_the_same_codes(container, levels):
    expected = np.random.default_rng(0).integers(1, len(levels), 20_000)
    expected[1] = 0  # a level too rare for a sample to show
    codes, found = encode_labels(CONTAINERS[container]([levels[code] for code in expected]), "y")
    assert repr(found) == repr(levels)
    assert codes.tolist() == expected.tolist()


@pytest.mark.parametrize(
    "values",
    [
        ["b", None, "a"],
        ["b", pd.NA, "a"],
        ["b", float("nan"), "a"],
        np.array([2, np.nan, 1]),
        pd.Series([2, None, 1], dtype="Int64"),
        pd.Categorical(["b", None, "a"]),
        pl.Series(["b", None, "a"]),
        pl.Series(["b", None, "a"], dtype=pl.Categorical),
        pl.Series([2, None, 1]),
    ],
)
def test_missing_labels(values):
    assert encode_labels(values, "y")[0].tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    "values",
    [pd.Categorical(["a", "z"], ["z", "m", "a"]), pl.Series(["a", "z"], dtype=pl.Enum(["z", "m", "a"]))],
)
def test_declared_levels_keep_their_order(values):
    codes, levels = encode_labels(values, "y")
    assert (codes.tolist(), levels) == ([2, 0], ["z", "m", "a"])


@pytest.mark.parametrize("values", ["abc", 3, {"a": 1}, np.eye(3), [[1], [1, 2]], [1, [2]], [{}, {}]])
def test_what_is_no_column_is_refused_by_name(values):
    with pytest.raises(InputError, match="`y` must"):
        encode_labels(values, "y")


@pytest.mark.parametrize("dtype", ["U8", ">U8", "float32", ">f8", "int64", "int16", "object"])
def test_thousands_of_levels_agree_with_sorting(dtype):
    values = np.random.default_rng(1).integers(-2000, 2000, 40_000).astype(dtype)[::2]
    levels, codes = np.unique(values, return_inverse=True)
    ours = encode_labels(values, "y")
    assert (ours[0].tolist(), ours[1]) == (codes.tolist(), levels.tolist())


def test_cells_are_written_in_their_own_zone_and_unit():
    rows = pd.DataFrame(
        {
            "seen": pd.to_datetime(["2024-03-01", None]).tz_localize("Asia/Seoul"),
            "wait": pd.to_timedelta([90, None], "s"),
            "dose": [2.0, np.nan],
        }
    )
    found = [cell_texts(as_table(rows).column(place)) for place in range(3)]
    assert found == [["2024-03-01", ""], ["90 s", ""], ["2", ""]]


def test_an_enum_declares_its_order():
    import polars as pl

    assert declared_order(pl.Series(["b"], dtype=pl.Enum(["z", "b"]))).labels == ["z", "b"]
