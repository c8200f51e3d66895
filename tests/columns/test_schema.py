import copy
import json
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

from broodnet import BroodnetWarning, InputError, read_table
from broodnet.columns.findings import Findings
from broodnet.columns.kind import Input
from broodnet.columns.learning import learn_schema
from broodnet.columns.schema import Schema
from broodnet.data.labels import encode_labels
from broodnet.data.table import as_table


def learn(table, roles=None):
    table = as_table(table)
    return learn_schema(table, np.random.default_rng(9).integers(2, size=table.n_rows), roles)


def learn_from(table, y):
    return learn_schema(as_table(table), encode_labels(y, "y")[0])


def roles_of(schema):
    return {column: role for column, role, _ in schema.describe()}


def simulated(n=120, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "fare paid": rng.lognormal(3, 1, n).round(2),
            "age": rng.integers(1, 80, n).astype(float),
            "port": rng.choice(["S", "C", "Q"], n),
            "alone": rng.random(n) < 0.4,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
        }
    )
    frame.loc[::7, ["age", "port"]] = np.nan
    return frame


FORMS = {
    "nullable": lambda f: f.convert_dtypes(),
    "arrow-backed": lambda f: f.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda f: f.astype(object),
    "factors": lambda f: f.astype({"port": "category"}),
    "zoned": lambda f: f.assign(day=f.day.dt.tz_localize("UTC")),
    "reversed": lambda f: f[f.columns[::-1]],
    "polars": pl.from_pandas,
    "polars factors": lambda f: pl.from_pandas(f).with_columns(pl.col("port").cast(pl.Categorical)),
    "arrow": lambda f: pa.Table.from_pandas(f, preserve_index=False),
    "dict": lambda f: f.to_dict("list"),
    "records": lambda f: f.to_dict("records"),
    "read.csv": lambda f: f.astype(object).fillna("").astype(str).rename(columns={"fare paid": "fare.paid"}),
    "european": lambda f: f.assign(
        day=f.day.dt.strftime("%d.%m.%Y"),
        **{"fare paid": [f"{x:.2f} €".replace(".", ",") for x in f["fare paid"]]},
    ),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_a_table_gives_one_matrix(form):
    frame = simulated()
    expected, schema, table = learn(frame).transform(frame), learn(form(frame)), as_table(form(frame))
    np.testing.assert_array_equal(schema.transform(table), expected, strict=True)
    np.testing.assert_array_equal(schema.transform(frame), expected)
    for rows in ([0], [5, 3], list(range(40, 0, -1)), [], slice(3, 30), np.arange(120) % 2 == 0):
        np.testing.assert_array_equal(schema.transform(table.take(rows)), expected[rows])


def test_numbers_flags_and_codes():
    x = np.array([1, 2, 4, 8, 100, np.nan])
    table = {"x": x, "c": ["b", "a", "b ", None, "c", ""]}
    schema = learn(table)
    assert [(x.column, x.kind, x.levels) for x in schema.inputs] == [
        ("x", "number", 0),
        ("x", "flag", 0),
        ("c", "code", 4),
    ]
    z = np.nan_to_num((x - 4) / 6)
    matrix = schema.transform(table)
    assert matrix.flags.c_contiguous
    np.testing.assert_allclose(
        matrix.T, [z / np.sqrt(1 + (z / 3) ** 2), np.isnan(x), [1, 2, 1, 0, 3, 0]], 1e-6
    )
    extreme = schema.transform({"x": [np.inf, -np.inf, 1.7e308], "c": ["a"] * 3}, Findings())
    assert extreme[:, 0].tolist() == [3, -3, 3]


def test_a_mostly_constant_column_keeps_its_signal():
    x = np.r_[np.zeros(95), 0.001, 0.002, 0.002, 0.003, 1e6]
    assert learn({"x": x}).transform({"x": [0.002]})[0, 0] == pytest.approx(0.9487, abs=1e-3)


def test_useless_columns_are_not_needed():
    schema = learn({"same": [1] * 4, "word": ["a", "A", "a", "a"], "none": [None] * 4, "nan": [np.nan] * 4})
    assert schema.required == schema.inputs == ()
    assert schema.transform({"other": [1, 2]}).shape == (2, 0)


@pytest.mark.parametrize("name", ["id", "X", "Unnamed: 0", "PassengerId", "patient_no", "S/N", "...1", "foo"])
def test_identifiers_are_set_aside_even_with_gaps(name):
    ids = np.sort(np.random.default_rng(0).choice(400, 250, replace=False))
    assert learn({name: ids, "text": [f"p{i}" for i in ids], "v": ids % 7}).required == ("v",)
    assert learn({name: ids}, {name: "number"}).required == (name,)


def test_measurements_are_never_identifiers():
    rng = np.random.default_rng(0)
    wide = np.sort(rng.choice(10**6, 100, replace=False))
    table = {"year": np.arange(1900, 2000), "dose_mg": np.arange(100), "paid": wide, "ID": rng.random(100)}
    table |= {"X": rng.choice(2000, 100, replace=False), "Y": wide, "store_id": np.arange(100) % 5}
    assert learn(table).required == tuple(table)


def test_stray_cells_leave_a_column_numeric():
    with pytest.warns(BroodnetWarning, match="'x' \\('about 5'\\)"):
        schema = learn({"x": [*map(str, range(30)), "about 5", "\t?", "-"]})
    assert roles_of(schema) == {"x": "number"}
    assert roles_of(learn({"sex": ["F"] * 99 + ["M"], "zip": ["007", "120"] * 50})) == {
        "sex": "category",
        "zip": "category",
    }


@pytest.mark.parametrize(
    ("trained", "arriving"),
    [("1", 1.0), ("100000", "1e+05"), ("TRUE", True), ("F", False), ("007", 7), (7, "007"), ("None", None)],
)
def test_a_category_is_found_however_it_was_read(trained, arriving):
    schema = learn({"c": ["other"] * 3 + [trained] * 2}, {"c": "category"})
    assert schema.transform({"c": [arriving]}).tolist() == [[1]]


def test_an_ambiguous_code_or_header_is_refused():
    schema = learn({"c": ["007", "07", "a"]}, {"c": "category"})
    assert schema.transform({"c": ["07"]}).tolist() == [[1]]
    assert learn({"c": [7, "007", "a"]}).transform({"c": [7, "007"]}).tolist() == [[1], [0]]
    with pytest.raises(InputError, match="could be any of '007', '07'"):
        schema.transform({"c": [7]})
    with pytest.raises(InputError, match="Can't tell"):
        learn({"a b": [1, 2], "a-b": [2, 1]}).transform({"a.b": [1], "a.b.1": [1]})


def test_missing_columns_and_bad_roles_are_named():
    frame = simulated()
    with pytest.raises(InputError, match=r"lacks the column 'port'.*'ports'"):
        learn(frame).transform(frame.rename(columns={"port": "ports"}))
    with pytest.raises(InputError, match=r"X has 2 features, but \w+ is expecting 5"):
        learn(frame).transform([[1, 2]])
    for roles, message in [
        ({"agee": "ignore"}, "mean 'age'"),
        ({"age": "x"}, "one of"),
        ({"port": "number"}, "are not"),
    ]:
        with pytest.raises(InputError, match=message):
            learn(frame, roles)


def test_dates_that_read_two_ways():
    with pytest.warns(BroodnetWarning, match="day or the month"):
        learn({"d": ["01/02/2024", "03/02/2024"]})
    schema = learn({"d": ["2024-01-13", "2024-02-01"]})
    np.testing.assert_array_equal(
        schema.transform({"d": ["13/01/2024"]}), schema.transform({"d": ["Jan 13, 2024"]})
    )
    with pytest.raises(InputError, match="day or the month"):
        schema.transform({"d": ["01/02/2024"]})


def test_unseen_and_shifted_values_draw_one_warning():
    frame = simulated(400)
    schema, new = learn(frame), simulated(60, seed=1)
    with pytest.warns(BroodnetWarning, match="'port' \\('Z'\\)") as caught:
        assert schema.transform(new[:2].assign(port="Z"))[:, -1].tolist() == [-1, -1]
    assert len(caught) == 1
    for change in (
        {"fare paid": new["fare paid"] * 100},
        {"fare paid": new["fare paid"] / 100},
        {"port": "Z"},
        {"age": np.nan},
    ):
        with pytest.warns(BroodnetWarning, match=f"unlike.*{next(iter(change))}") as caught:
            schema.transform(new.assign(**change))
        assert len(caught) == 1
        schema.transform(new.assign(**change), Findings())


def test_a_column_that_gives_the_label_away():
    rng = np.random.default_rng(0)
    y = np.sort(rng.integers(2, size=400))
    for leak in (np.array(["no", "yes"])[y], y * rng.random(400), np.where(y, np.nan, rng.random(400))):
        with pytest.warns(BroodnetWarning, match="read off 'leak' alone"):
            learn_from({"leak": leak, "honest": y + rng.normal(size=400), "half": np.arange(400) < 90}, y)


def test_rare_levels_beyond_the_limit_have_no_code():
    values = np.repeat([f"c{n:05}" for n in range(25_000)], 2)
    schema = learn({"c": values})
    assert schema.inputs == (Input("c", "code", 20_000),)
    assert schema.transform({"c": ["c19999", "c20000"]}).tolist() == [[19_999], [-1]]


def test_sparse_input_equals_dense_without_being_made_dense():
    sparse = scipy.sparse.random_array((40_000, 500), density=0.001, random_state=0)
    tracemalloc.start()
    schema = learn(sparse)
    matrix = schema.transform(sparse)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < matrix.nbytes + 40_000 * 500 * 8 * 0.7
    np.testing.assert_array_equal(matrix[-300:], schema.transform(sparse.tocsr()[-300:].toarray()))


def test_storage_keeps_the_result_and_refuses_rubbish():
    frame = simulated().assign(same=1)
    schema = learn(frame)
    stored = json.loads(json.dumps(schema.to_dict(), allow_nan=False))
    for restored in (Schema.from_dict(stored), pickle.loads(pickle.dumps(schema))):
        assert restored.describe() == schema.describe()
        np.testing.assert_array_equal(restored.transform(frame), schema.transform(frame))
    for position, column in enumerate(stored["columns"]):
        for field in column:
            for rubbish in (float("nan"), [[]], {"a": 1}, 7):
                broken = copy.deepcopy(stored)
                broken["columns"][position][field] = rubbish
                with pytest.raises((ValueError, KeyError, TypeError)):
                    Schema.from_dict(broken)


@pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")
def test_any_mixture_of_cells_gives_finite_rows_that_stand_alone():
    pool = [
        None,
        np.nan,
        np.inf,
        -1e308,
        1e308,
        5e-324,
        0,
        1,
        2.5,
        True,
        10**400,
        "",
        "?",
        "1",
        "1,5",
        "1e999",
        "a",
    ]
    pool += [
        "true",
        "²",
        "2020-01-01",
        "31/12/1999 23:59",
        pd.Timestamp("2021-03-04"),
        pd.NaT,
        pd.NA,
        {"a": 1},
        b"x",
    ]
    rng = np.random.default_rng(0)

    def table(n):
        return {name: [pool[i] for i in rng.choice(rng.choice(len(pool), 3), n)] for name in "abc"}

    for _ in range(150):
        schema, new = learn(table(rng.choice([1, 5, 80]))), as_table(table(12))
        matrix = Schema.from_dict(json.loads(json.dumps(schema.to_dict(), allow_nan=False))).transform(new)
        assert np.isfinite(matrix).all()
        np.testing.assert_array_equal(matrix, np.vstack([schema.transform(new.take([i])) for i in range(12)]))


def test_the_kidney_table(data):
    frame = pd.read_csv(data / "messy/kidney_disease.csv")
    y = frame.pop("classification")
    codes = encode_labels(y, "y")[0]
    schema = learn_from(frame, codes)
    assert np.bincount(codes).tolist() == [250, 150]
    assert [roles_of(schema)[name] for name in ("id", "pcv", "wc", "rc")] == ["ignore", *["number"] * 3]
    assert Input("dm", "code", 3, empty=2) in schema.inputs  # Yes, no and missing.


def test_titanic_as_r_reads_it(data):
    frame = pd.read_csv(data / "workflows/titanic_train.csv")
    y = frame.pop("Survived")
    as_r = frame.fillna({"Cabin": "", "Embarked": ""})
    schema = learn_from(as_r, y)
    assert schema.to_dict() == learn_from(frame, y).to_dict()
    assert set(frame) - set(schema.required) == {"PassengerId", "Name"}
    with pytest.warns(BroodnetWarning, match="unlike.*'Fare'"):
        schema.transform(frame[:30].assign(Fare=frame.Fare * 100))


@pytest.mark.filterwarnings("ignore:Some categories were not seen", "ignore:Some rows are empty")
def test_ordinary_folds_raise_no_alarm(data):
    for path in sorted((data / "tables").glob("*.csv")):
        frame = pd.read_csv(path).sample(frac=1, random_state=0)[:2000]
        y = frame.pop("target")
        schema = learn_from(frame[:-100], y[:-100])
        for size in (1, 10, 25, 100):
            assert len(schema.transform(frame[-size:])) == size


@pytest.mark.parametrize("style", ["%Y-%m", "%m/%Y", "%b-%y", "%B %Y", "01/%m/%Y", "%m/01/%Y"])
def test_months_are_dates_however_they_are_written(style):
    months = pd.date_range("2019-01-01", periods=40, freq="MS").repeat(2)
    written, clean = {"month": months.strftime(style)}, {"month": months}
    schema = learn(written)
    np.testing.assert_array_equal(schema.transform(written), learn(clean).transform(clean))
    assert schema.describe()[0][2].endswith("its place in the year.")


def test_seasons_are_not_months():
    seasons = [f"{year}-{year - 1999:02}" for year in range(2000, 2014)] * 5
    assert roles_of(learn({"season": seasons})) == {"season": "category"}


@pytest.mark.parametrize(("style", "mark"), [("{} kg", "."), ("{}cm", "."), ("{} °C", ","), ("{} µg/l", ".")])
def test_numbers_with_one_unit_are_numbers(style, mark):
    clean = {"amount": np.random.default_rng(0).normal(20, 30, 200).round(2)}
    written = {"amount": [style.format(value).replace(".", mark) for value in clean["amount"]]}
    schema, expected = Schema.from_dict(learn(written).to_dict()), learn(clean).transform(clean)
    np.testing.assert_array_equal(schema.transform(written), expected)
    np.testing.assert_array_equal(schema.transform(clean), expected)
    with pytest.warns(BroodnetWarning, match="'amount' .'5 lb'"):
        schema.transform({"amount": ["5 lb"]})


def test_other_letters_after_numbers_are_no_unit():
    table = {
        "seat": [f"{row % 20}{'AB'[row % 2]}" for row in range(80)],
        "term": ["36 months", "60 months"] * 40,
        "photo": [f"{row}.jpg" for row in range(80)],
    }
    assert roles_of(learn(table)) == {"seat": "category", "term": "category", "photo": "ignore"}


def test_descriptions_name_only_what_was_done():
    schema = learn({"member": [False] * 10 + [True] * 2, "age": [10, 20, 30, 40, 50, None] * 2})
    assert [text for _, _, text in schema.describe()] == [
        "A number.",
        "A number, centred on 30, divided by 20. Missing in 17%, with a flag.",
    ]


@pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")
@pytest.mark.parametrize(
    "cells", [["1,100", "2,250"], ["1,100", "2,5"], ["85.000", "1.200.000"], ["1.100", "2.250"], ["5", "few"]]
)
@pytest.mark.parametrize("beside", [["0,5", "1,25"], ["0.5", "1.25"], ["a", "b"]])
def test_one_inference_serves_a_file_and_a_frame(tmp_path, cells, beside):
    frame = pd.DataFrame({"x": cells * 10, "other": beside * 10})
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    from_file, from_frame = learn(read_table(path)), learn(frame)
    assert from_file.describe() == from_frame.describe()
    np.testing.assert_array_equal(from_file.transform(read_table(path)), from_frame.transform(frame))


def test_a_factor_of_true_and_false_is_read_as_its_text_is():
    cells = ["t", "f", "f", "t"]
    assert learn({"c": pd.Categorical(cells)}).to_dict() == learn({"c": cells}).to_dict()
