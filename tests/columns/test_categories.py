import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from broodnet import BroodnetWarning, InputError
from broodnet.columns.findings import Findings
from broodnet.data.cells import as_column


def codes(schema, cells):
    return schema.transform({"c": cells})[:, 0].tolist()


@pytest.mark.parametrize(
    "values",
    [
        ["AA", "Aa", "aa"],
        ["mW", "MW", "kW"],
        ["250.1", "250.10", "V58.6"],
        ["1.1", "1.10", "1.2"],
        ["NA", "EU", None],
    ],
)
def test_common_spellings_stay_apart(learned, values):
    assert len(set(codes(learned({"c": values * 20}), values))) == 3


def test_a_rare_spelling_joins_a_common_one_unless_it_is_declared(learned, capsys):
    cells = ["male"] * 40 + ["female"] * 30 + ["MALE"] * 2 + ["male "] * 30
    assert codes(learned({"c": cells}), ["male", "MALE", " male", "Female"]) == [0, 0, 0, 1]
    assert "'c' ('MALE')" in capsys.readouterr().err
    for schema in (learned({"c": pd.Categorical(cells)}), learned({"c": cells}, {"c": "category"})):
        assert codes(schema, ["male", "MALE", " male", "Female"]) == [0, 2, 0, 1]


def test_a_value_between_two_spellings_is_neither(learned):
    with pytest.warns(BroodnetWarning, match="not seen.*'aA'"):
        assert codes(learned({"c": ["AA", "aa", "b"] * 5}), ["aA"]) == [-1]
    with pytest.raises(InputError, match=r"250\.1 in column 'c' could be any"):
        codes(learned({"c": ["250.1", "250.10", "V58"] * 5}), [250.1])


@pytest.mark.parametrize(
    "declare",
    [
        pd.Categorical,
        lambda sites: pd.Categorical(sites.astype(str)),
        lambda sites: pa.array(sites).dictionary_encode(),
        lambda sites: pl.Series(sites.astype(str), dtype=pl.Categorical),
    ],
)
def test_a_factor_of_numbers_is_a_category(learned, declare):
    schema = learned({"c": declare(np.arange(60) % 6 + 1)})
    assert schema.describe()[0][2] == "A category with 6 values."
    assert codes(schema, [3, "3", 3.0]) == [2, 2, 2]


def test_a_factor_that_could_only_be_an_identifier_may_be_a_date(learned):
    days = pd.date_range("2020-01-01", periods=50).astype(str)
    assert learned({"c": pd.Categorical(days)}).describe()[0][1] == "date"
    assert learned({"c": pd.Categorical(days.repeat(3))}).describe()[0][1] == "category"


def test_a_factor_that_a_reader_may_have_made_draws_a_note(learned, capsys):
    sites = [*map(str, range(30))] * 3
    learned({"c": pd.Categorical(sites)})
    assert not capsys.readouterr().err
    assert learned({"c": pd.Categorical([*sites, "?"])}).describe()[0][1] == "category"
    assert "A factor is a category" in capsys.readouterr().err


def test_lists_of_ticked_boxes_are_no_decimals(learned):
    with pytest.warns(BroodnetWarning, match="comma could.*'c'"):
        assert len(set(codes(learned({"c": ["1", "1,2", "1,10", "2"] * 9}), ["1", "1,2", "1,10"]))) == 3
    assert learned({"c": ["1", "1,2"] * 60 + ["1,2,3"]}).describe()[0][1] == "category"
    for schema in (
        learned({"c": ["1", "1,2"] * 9}, {"c": "number"}),
        learned({"c": ["1", "1,2"] * 9}, decimal=","),
        learned({"c": ["1", "1,5", "2,5"] * 9}),
    ):
        assert schema.describe()[0][1] == "number"


def test_rare_and_concealed_levels_are_found_but_not_stored(learned):
    cells = ["common"] * 9 + ["thrice"] * 3 + ["ann@example.org"] * 2 + ["0042"]
    column = learned({"c": cells}).columns["c"]
    stored = json.dumps(column.to_dict())
    assert "thrice" in stored and "ann@" not in stored and "0042" not in stored
    concealed = type(column).from_dict(column.concealed().to_dict())
    assert "common" not in json.dumps(concealed.to_dict())
    for each in (column, concealed):
        found = each.parse(
            as_column(np.array(["Common", "thrice", "ANN@example.org", 42, "x"], object)), Findings()
        )
        assert found.tolist() == [0, 1, 2, 3, -1]
    assert column.grid(as_column(np.array(cells)), 9).tolist() == ["common", "thrice"]
    assert not len(concealed.grid(as_column(np.array(cells)), 9))
