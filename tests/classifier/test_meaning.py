"""A column means the same in every format, in every row, and from training to prediction."""

import datetime
import decimal
import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import broodnet as bn
from broodnet.cli import main
from broodnet.data.files import table_file

quiet = pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")


def quick(**options):
    return bn.Classifier(random_state=1, n_jobs=1, folds=2, hidden=[8], epochs=20, **options)


def days(rng, n):
    return pd.Timestamp("1950-01-01") + pd.to_timedelta(rng.integers(0, 20_000, n), "D")


# Each column, and the other ways in which a text file may write its cells.
COLUMNS = [
    (lambda rng, n: rng.normal(0, 900, n).round(3), ["{:.3f}".format, "{:,.3f}".format, "USD {:.3f}".format]),
    (
        lambda rng, n: rng.integers(1, 3000, n) ** 2,
        ["{:,.0f}".format, lambda x: f"{x:,.0f}".replace(",", ".")],
    ),
    (lambda rng, n: rng.integers(1, 800, n) / 8, [lambda x: str(x).replace(".", ",")]),
    (lambda rng, n: rng.random(n) < 0.4, [lambda x: str(x).upper()]),
    (lambda rng, n: rng.choice(["AA", "Aa", "aa", "병아리"], n), [" {} ".format]),
    (lambda rng, n: rng.choice(["007", "07", "7", "120"], n), []),
    (lambda rng, n: rng.choice(["250.1", "250.10", "401.9"], n), []),
    (lambda rng, n: rng.choice(["1", "2", "1,2", "1,10"], n), []),
    (days, [f"{{:{x}}}".format for x in ("%d/%m/%Y", "%m/%d/%y", "%d-%b-%y", "%Y%m%d", "%a, %d %b %Y")]),
    (
        lambda rng, n: (pd.Timestamp(0) + pd.to_timedelta(rng.integers(0, 86_400, n), "s")).time,
        ["{:%I:%M:%S %p}".format],
    ),
    (lambda rng, n: pd.to_timedelta(rng.integers(0, 10**6, n), "s"), [lambda x: x.isoformat()]),
]


def generated(seed):
    """A table, and the same with its cells respelled."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"y": rng.choice(["no", "yes"], 100), "n": rng.integers(9, size=100)})
    written = table.copy()
    for kind in (3 * seed + np.arange(4)) % len(COLUMNS):
        make, spellings = COLUMNS[kind]
        cells = pd.Series(make(rng, 100)).mask(rng.random(100) < rng.choice([0, 0.1]))
        table[f"c{kind}"] = cells
        write = spellings[rng.integers(len(spellings))] if spellings else str
        written[f"c{kind}"] = [None if pd.isna(cell) else write(cell) for cell in cells]
    return table, written


@quiet
@pytest.mark.parametrize("seed", range(11))
def test_each_format_gives_the_same_model_and_each_row_stands_alone(seed, tmp_path):
    table, written = generated(seed)
    table.to_csv(tmp_path / "plain.csv", index=False)
    table.to_parquet(tmp_path / "t.parquet")
    table.assign(part=np.arange(100) // 50).to_parquet(tmp_path / "folder", partition_cols=["part"])
    written.to_csv(tmp_path / "respelled.csv", index=False, sep=";")
    written.to_excel(tmp_path / "t.xlsx", index=False)
    model = quick().fit(table, "y")
    expected = model.predict_proba(table)
    assert set(model.schema_.required) == set(table) - {"y"}
    for source in (
        pl.from_pandas(table),
        pa.table(table),
        table.to_dict("records"),
        written,
        *sorted(tmp_path.iterdir()),
    ):
        twin = quick(roles={"part": "ignore"} if str(source).endswith("folder") else None).fit(source, "y")
        assert_array_equal(twin.predict_proba(source), expected, err_msg=str(source))
        assert_array_equal(twin.predict_proba(table), expected, err_msg=str(source))

    header, *lines = (tmp_path / "respelled.csv").read_text("utf-8").splitlines()
    twin = quick().fit(tmp_path / "respelled.csv", "y")
    for row in range(10):
        (tmp_path / "row.csv").write_text(f"{header}\n{lines[row]}\n", "utf-8")
        for alone in (tmp_path / "row.csv", written[row : row + 1]):
            assert_array_equal(twin.predict_proba(alone), expected[row : row + 1])


@quiet
def test_a_row_in_a_spelling_that_training_lacked_is_right_or_refused(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"day": days(rng, 40), "x": rng.integers(1, 80, 40) / 8, "y": np.arange(40) % 2})
    model = quick().fit(table, "y")
    expected = model.predict_proba(table)
    text = table.to_csv(index=False, sep=";", decimal=",", date_format="%d/%m/%Y")
    (path := tmp_path / "t.csv").write_text(text)
    assert_array_equal(model.predict_proba(path), expected)
    header, *lines = text.splitlines()
    n_refused = 0
    for line, probabilities in zip(lines, expected, strict=True):
        path.write_text(f"{header}\n{line}\n")
        try:
            found = model.predict_proba(path)
        except bn.InputError as error:
            assert "`day_first`" in str(error) or "`decimal`" in str(error)
            found = model.predict_proba(path, reading={"day_first": True, "decimal": ","})
            n_refused += 1
        assert_array_equal(found[0], probabilities)
    assert 10 < n_refused < 35


def test_a_late_row_settles_the_order_of_dates_for_every_block(tmp_path, monkeypatch, capsys):
    table = pd.DataFrame({"day": pd.date_range("2020-03-01", periods=600, freq="h"), "y": np.arange(600) % 2})
    model = quick().fit(table, "y")
    table.to_csv(path := tmp_path / "t.csv", index=False, date_format="%d/%m/%Y %H:%M")
    monkeypatch.setattr(table_file, "_BATCH_CELLS", 1)
    assert_array_equal(model.predict_proba(path), model.predict_proba(table))

    model.save(tmp_path / "m.brood")
    table[30:32].to_csv(path, index=False, date_format="%d/%m/%Y %H:%M")
    command = ["predict", str(tmp_path / "m.brood"), str(path)]
    assert main(command) == 1 and "--day-first" in capsys.readouterr().err
    assert main([*command, "--day-first"]) == 0


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series(pd.cut([1, 5, 15], [0, 2, 10, 20])),
        pd.Series([b"a", b"b"]),
        pd.Series([datetime.date(2020, 1, 1), datetime.date(2021, 1, 1)]),
        pd.Series(pd.to_datetime(["2020-01-01", "2021-01-01"])),
        pd.Series(pd.to_timedelta([2, 10], "D")),
        pd.Series(pd.period_range("2020-01", periods=2, freq="M")),
        pd.Series([decimal.Decimal(2), decimal.Decimal(10)]),
    ],
)
def test_labels_keep_their_type_and_order(labels):
    y = labels.repeat(20).reset_index(drop=True)
    x = pd.DataFrame({"x": y.factorize()[0]})
    with warnings.catch_warnings(action="ignore"):
        model = pickle.loads(pickle.dumps(quick().set_params(epochs=100).fit(x, y)))
    assert model.classes_.tolist() == labels.tolist()
    assert (model.predict(x) == y).all() and model.score(x, y) == 1


@pytest.mark.parametrize(("values", "dtype"), [([False, True], "boolean"), ([2, 10], "Int64")])
def test_a_gap_in_parquet_labels_changes_no_type(tmp_path, values, dtype):
    pd.DataFrame({"x": range(21), "y": pd.array([*values * 10, None], dtype)}).to_parquet(
        tmp_path / "t.parquet"
    )
    assert repr(quick().fit(tmp_path / "t.parquet", "y").classes_.tolist()) == repr(values)


@pytest.mark.filterwarnings("ignore:.*are training rows")
def test_the_class_na_is_kept_wherever_it_is_text(tmp_path, capsys):
    table = pd.DataFrame({"x": np.random.default_rng(0).random(60), "y": ["APAC", "EU", "NA"] * 20})
    table.to_csv(path := tmp_path / "t.csv", index=False)
    table.to_parquet(tmp_path / "t.parquet")
    assert quick().fit(path, "y").classes_.tolist() == ["APAC", "EU"]
    assert (
        "NA counts as missing in 'y'. If it is a value, name the column in `text`" in capsys.readouterr().err
    )
    for source, reading in ((table, None), (tmp_path / "t.parquet", None), (path, {"text": ["y"]})):
        model = quick().fit(source, "y", reading=reading)
        assert model.classes_.tolist() == ["APAC", "EU", "NA"]
        assert np.bincount(model.evaluate(path).truth).tolist() == [20, 20, 20]


def test_the_remedies_for_a_merged_spelling_work(tmp_path):
    table = pd.DataFrame({"c": ["mW"] * 30 + ["kW"] * 28 + ["MW"] * 2, "y": ["a", "b"] * 29 + ["A", "b"]})
    table.to_csv(path := tmp_path / "t.csv", index=False)
    with pytest.warns(bn.BroodnetWarning, match="'c' .'MW'., 'y' .'A'"):
        merged = quick().fit(path, "y")
    kept = [
        quick().fit(path, "y", reading={"text": ["c", "y"]}),
        quick().fit(table.astype("category"), "y"),
    ]
    assert [(len(x.classes_), x.schema_.inputs[0].levels) for x in (merged, *kept)] == [
        (2, 2),
        (3, 3),
        (3, 3),
    ]


@pytest.fixture(scope="module")
def patients():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(1000, 6))).add_prefix("lab").mask(rng.random((1000, 6)) < 0.1)
    table = table.assign(
        age=rng.integers(18, 90, 1000), ward=rng.choice([*"abc"], 1000), y=rng.integers(2, size=1000)
    )
    table["pulse"] = np.r_[[np.nan] * 3, rng.normal(70, 9, 997)]
    return table, quick().fit(table, "y")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"age": 999}, r"far outside.*'age' \(999\)"),
        ({"age": -999}, r"far outside.*'age' \(-999\)"),
        ({"age": np.nan}, "empty.*'age'"),
        ({"pulse": np.nan}, "empty.*'pulse'"),
        ({"ward": None}, "empty.*'ward'"),
        ({f"lab{n}": np.nan for n in range(6)}, "empty.*'lab0'"),
    ],
)
def test_an_odd_row_is_named_alone_and_among_others(patients, monkeypatch, change, message):
    table, model = patients
    usual = table.dropna()[:300].reset_index(drop=True).astype({"age": float})
    model.predict(usual.assign(lab0=usual["lab0"].mask(usual.index < 9), age=usual["age"] + 15))
    usual.loc[249, list(change)] = list(change.values())
    monkeypatch.setattr("broodnet.model.prediction._RUN_CELLS", 1)
    monkeypatch.setattr("broodnet.model.prediction._FEWEST_RUN_ROWS", 100)
    for rows, number in ((usual[249:250], 1), (usual, 250)):
        with pytest.warns(bn.BroodnetWarning, match=f"{message} in row {number}[.;]"):
            model.predict(rows)


def test_lines_that_give_no_prediction_are_named(tmp_path):
    model = quick().fit(pd.DataFrame({"a": range(20), "b": range(20), "c": range(20)}), np.arange(20) % 2)
    (path := tmp_path / "t.csv").write_text("Title\na,b,c\n1,2,3\n,,\n4,5,6\na,b,c\n7,8,9\nTotal,12,18\n\n\n")
    with pytest.warns(bn.BroodnetWarning, match=r"lines 6, 8 \(not data.*'Total'\) and line 4 \(empty\)"):
        assert len(model.predict(path)) == 3


def numbers_in(stored):
    if isinstance(stored, dict | list):
        return [
            x for each in (stored.values() if isinstance(stored, dict) else stored) for x in numbers_in(each)
        ]
    return [stored] if isinstance(stored, float) else []


def test_a_model_file_holds_no_extreme_of_one_row():
    rng = np.random.default_rng(0)
    salary = np.r_[rng.normal(50_000, 9000, 299), 187_654.0]
    table = pd.DataFrame({"salary": salary, "bonus": np.r_[np.zeros(299), 43_210.0]})
    model = bn.Classifier(random_state=1, folds=2, epochs=2).fit(table, rng.integers(2, size=300)).model_
    ordered = np.sort(salary)
    assert not np.isin([*ordered[:4], *ordered[-4:], 43_210], numbers_in(model.schema.to_dict())).any()

    # Where a ramp of the first layer ends is a value of its input.
    scaled = np.sort(model.schema.transform(table)[:, model.schema.places()["salary"][0]])
    terms = np.concatenate([member.network.layers[0].terms for member in model.ensemble.members])
    ramps = terms[(terms["source"] == model.schema.places()["salary"][0]) & (terms["high"] < 1000)]
    ends = np.r_[ramps["low"], ramps["high"]] / np.tile(ramps["slope"], 2) + np.tile(ramps["origin"], 2)
    assert ends.min() < scaled[0] - 0.01 and ends.max() > scaled[-1] + 0.01
