import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

import broodnet as bn

PREDICT = "predict chicks.brood test.csv"


def test_it_writes_a_prediction_and_a_probability_for_each_class(run):
    done, model = run(PREDICT), bn.load("chicks.brood")
    result = pd.read_csv(io.StringIO(done.out))
    assert (done.code, done.err) == (0, "")
    assert list(result) == ["prediction", "probability_a", "probability_b", "probability_c"]
    assert result["prediction"].tolist() == model.predict("test.csv").tolist()
    np.testing.assert_allclose(result.iloc[:, 1:], model.predict_proba("test.csv"), atol=1e-7)


def test_files_and_blocks_join_up_in_every_format(run, monkeypatch):
    monkeypatch.setattr("broodnet.data.files.table_file._BATCH_CELLS", 1)
    pd.concat([pd.read_csv("train.csv", dtype=str)] * 3).to_csv("long.csv", index=False)
    line = f"{PREDICT} long.csv --keep ring --keep wing_length"
    assert run(f"{line} --out all.csv.gz").out == ""
    result = pd.read_csv("all.csv.gz", dtype={"ring": str, "wing_length": str})
    given = pd.concat([pd.read_csv(name, dtype=str) for name in ("test.csv", "long.csv")], ignore_index=True)
    pd.testing.assert_frame_equal(result.iloc[:, :2], given[["ring", "wing_length"]])
    assert result["prediction"].tolist() == bn.load("chicks.brood").predict(given).tolist()
    pd.testing.assert_frame_equal(pd.DataFrame(json.loads(run(f"{line} --json").out)), result, atol=1e-6)


def test_kept_cells_are_unchanged_unless_they_are_formulas(run):
    cells = ["007", "1.50", "12345678901234567890", "1E5", "ab", "AB", "a, b", "-1", "합격", "=1+1"]
    table = pd.read_csv("test.csv")[: len(cells)].assign(ring=cells)
    table.to_csv("test.csv", index=False)
    written = [row[0] for row in csv.reader(io.StringIO(run(f"{PREDICT} --keep ring").out))]
    assert written == ["ring", *cells[:-1], "'=1+1"]


def test_keeping_a_number_does_not_change_its_meaning(run):
    table = pd.read_csv("test.csv")
    table.assign(wing_length=table["wing_length"] + 0.125).to_csv(
        "test.csv", index=False, sep=";", decimal=","
    )
    plain, kept = (
        pd.read_csv(io.StringIO(run(f"{PREDICT} --decimal , {x}").out)) for x in ("", "--keep wing_length")
    )
    assert kept["wing_length"].str.endswith(",125").all()
    pd.testing.assert_frame_equal(kept.iloc[:, 1:], plain)


def test_the_stored_threshold_is_applied(run):
    run("train two.csv --target is_b --seed 1 --costs 1 30")
    result, value = (
        pd.read_csv(io.StringIO(run("predict two.brood two.csv").out)),
        bn.load("two.brood").threshold_.value,
    )
    assert result["probability_yes"].between(value, 0.5).any()
    assert ((result["prediction"] == "yes") == (result["probability_yes"] >= value)).all()


def test_a_failure_leaves_the_earlier_output(run, folder):
    pd.read_csv("test.csv").drop(columns="tail_length").to_csv("short.csv", index=False)
    (folder / "out.csv").write_text("earlier")
    done = run(f"{PREDICT} short.csv --out out.csv")
    assert done.code == 1 and "'tail_length'" in done.err and "short.csv" in done.err
    assert (folder / "out.csv").read_text() == "earlier" and not list(folder.glob(".draft*"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{PREDICT} --out test.csv", "overwrite an input"),
        (f"{PREDICT} --out chicks.brood", "overwrite an input"),
        (f"{PREDICT} --out new.xlsx", "CSV or JSON"),
        (f"{PREDICT} absent.csv", "no such file"),
        (f"{PREDICT} --keep rnig", "Did you mean 'ring'"),
        (f"{PREDICT} --keep prediction", "such a column"),
        ("predict test.csv chicks.brood", "test.csv"),
        ("evaluate chicks.brood two.csv", "'breeds'"),
        ("evaluate chicks.brood two.csv --target is_b", "does not know the label"),
    ],
)
def test_refusals_write_no_row(run, line, message):
    done = run(line)
    assert (done.code, done.out) == (1, "") and message in done.err and "fault" not in done.err


def test_evaluate_gives_pythons_scores(run):
    expected = bn.load("chicks.brood").evaluate("test.csv")
    assert json.loads(run("evaluate chicks.brood test.csv --json").out) == expected.to_dict()
    text = run("evaluate chicks.brood test.csv").out
    assert all(str(part).strip("\n") in text for part in (expected, expected.confusion, expected.report))
