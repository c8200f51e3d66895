import json

import numpy as np
import pandas as pd
import pytest

import broodnet as bn
from broodnet.data import file_dataset
from broodnet.data.files.csv import CsvReader

TRAIN = "train train.csv --target breeds --seed 1"


def test_it_gives_the_model_that_python_gives(run):
    done = run(f"{TRAIN} --out new.brood --test test.csv")
    model = bn.load("chicks.brood")
    assert done.code == 0 and done.out.startswith(str(model)) and "60 test rows" in done.out
    assert "'ring'" in done.err and "`" not in done.err
    np.testing.assert_array_equal(
        bn.load("new.brood").predict_proba("test.csv"), model.predict_proba("test.csv")
    )


def test_without_out_no_file_is_replaced(run, folder):
    (folder / "train.brood").write_text("earlier work")
    done = run(f"{TRAIN} --json --quiet")
    assert (json.loads(done.out)["model"], done.err) == ("train-2.brood", "")
    assert (folder / "train.brood").read_text() == "earlier work" and bn.load("train-2.brood").seed_ == 1


def test_options_reach_the_model(run):
    table = pd.read_csv("two.csv").assign(nest=lambda t: t.index // 10, weight=2, pen=lambda t: t.index % 3)
    table.to_csv("two.csv", index=False, sep=";", decimal=",")
    done = run(
        "train two.csv --target is_b --seed 2 --json --groups nest --weights weight --ignore comb_height "
        "--role pen=category --positive no --sensitivity 0.9 --folds 3 --hidden 16,8 "
        "--separator ; --decimal ,"
    )
    result, model = json.loads(done.out), bn.load("two.brood")
    roles = {column["name"]: column["role"] for column in result["columns"]}
    assert (roles["comb_height"], roles["pen"]) == ("ignore", "category") and not {"nest", "weight"} & set(
        roles
    )
    assert result["out_of_fold"]["positive"] == "no" and result["threshold"]["sensitivity"]["value"] >= 0.9
    assert set(model.fold_) == {0, 1, 2} and not np.ptp(model.fold_.reshape(-1, 10), axis=1).any()
    assert model.hidden == (16, 8)


def test_costs_come_as_false_positive_then_false_negative(run):
    result = json.loads(run("train two.csv --target is_b --seed 1 --costs 1 9 --json").out)
    assert "1 a false positive and 9 a false negative" in result["threshold"]["goal"]


def test_a_streamed_file_gets_a_model_and_a_report(run, folder, monkeypatch):
    monkeypatch.setattr(file_dataset, "MOST_CELLS_IN_MEMORY", 100)
    result = json.loads(run(f"{TRAIN} --json --test test.csv --report report.html").out)
    assert result["test"]["accuracy"] > 0.8
    assert f"{result['out_of_fold']['accuracy']:.1%} of the rows right" in (folder / "report.html").read_text(
        "utf-8"
    )


def test_titanic_as_it_comes(run, folder, data):
    done = run(
        "train --target Survived --report report.html --json --seed 1", data / "workflows/titanic_train.csv"
    )
    assert json.loads(done.out)["out_of_fold"]["accuracy"] >= 0.79
    assert "Braund" not in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out train.csv", "overwrite an input"),
        ("--report ./link.html", "overwrite an input"),
        ("--test test.csv --out test.csv", "overwrite an input"),
        ("--out two.csv", "no .brood file"),
        ("--out same --report same", "both name"),
        ("--out nowhere/new.brood", "does not exist"),
        ("--report .", "is a folder"),
        ("--test tset.csv", "Did you mean 'test.csv'"),
        ("--test two.csv", "needs the labels"),
        ("--include-data", "Give --report"),
        ("--ignore breeds", "serves as --target"),
        ("--ignore ring --role ring=number", "two roles"),
    ],
)
def test_these_are_refused_before_training(run, folder, monkeypatch, options, message):
    (folder / "link.html").hardlink_to(folder / "train.csv")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr("broodnet.model.fitting.Fitter", lambda *_: pytest.fail("It trained."))
    done = run(f"{TRAIN} {options}")
    assert (done.code, done.out) == (1, "") and message in done.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--target breed", "Did you mean 'breeds'"),
        ("--target breed --test test.csv", "Did you mean 'breeds'"),
        ("--target breeds --ignore wing_lenght", "Did you mean 'wing_length'"),
        ("--target breeds --ignore beak", "--ignore or --role names 'beak'"),
        ("--target breeds --positive d", "--positive must name"),
        ("--target breeds --seed -1", "--seed must"),
        ("--target breeds --learning-rate 0", "--learning-rate must"),
        ("--target breeds --sensitivity 90", "--sensitivity must"),
        ("--target breeds --sensitivity 0.9", "two classes, not 3, or one named as --positive"),
        ("--target breeds --sheet 2", "--sheet does not apply"),
    ],
)
def test_messages_speak_of_flags(run, options, message):
    done = run(f"train train.csv {options}")
    assert done.code == 1 and message in done.err and "`" not in done.err


def test_several_tables_are_joined(run):
    done = run("train train.csv test.csv --target breeds --seed 1 --out both.brood --report both.html")
    assert done.code == 0 and len(bn.load("both.brood").fold_) == 300


@pytest.mark.filterwarnings("ignore:.*are training rows")
def test_several_tables_are_scored_together(run):
    expected = bn.load("chicks.brood").evaluate(["test.csv", "train.csv"]).to_dict()
    assert json.loads(run("evaluate chicks.brood test.csv train.csv --json").out) == expected
    done = run(f"{TRAIN} --test test.csv --test train.csv --report both.html --json")
    assert json.loads(done.out)["test"] == expected | {"rows": "test rows"}


def test_the_target_keeps_the_tables_spelling(run):
    assert json.loads(run("train train.csv --target Breeds --seed 1 --json").out)["target"] == "breeds"


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (f"{TRAIN} --test test.csv --report report.html", ["test.csv", "train.csv"]),
        ("predict chicks.brood test.csv --keep wing_length", ["test.csv"]),
        ("evaluate chicks.brood test.csv", ["test.csv"]),
    ],
)
def test_each_file_is_parsed_once(run, monkeypatch, command, files):
    parsed, batches = [], CsvReader.batches
    monkeypatch.setattr(CsvReader, "batches", lambda self: parsed.append(self._path.name) or batches(self))
    assert run(command).code == 0
    assert parsed == files


def test_time_groups_and_folds_by_their_columns(run):
    table = bn.read_table("two.csv").assign(
        day=lambda rows: rows.index % 50, cage=lambda rows: rows.index % 4
    )
    table.to_csv("dated.csv", index=False)
    start = "train dated.csv --target is_b --seed 1 --epochs 2"
    assert "later than the training rows, by 'day'" in run(f"{start} --time day").out
    assert "a new 'cage'" in run(f"{start} --groups cage --no-time").out
    assert run(f"{start} --folds cage --no-groups --out own.brood").code == 0
    assert bn.load("own.brood").fold_.tolist() == table["cage"].tolist()


def test_a_number_with_its_interval(run):
    start = "train train.csv --target wing_length --seed 1 --out wings.brood"
    refused = run(start)
    assert refused.code == 1 and "could be classes or amounts. Set --mode" in refused.err
    assert "RMSE" in run(f"{start} --mode regression --test test.csv --report wings.html").out
    model = bn.load("wings.brood")
    assert json.loads(run("evaluate wings.brood test.csv --json").out) == model.evaluate("test.csv").to_dict()
    assert run("predict wings.brood test.csv --level 0.8 --out wings.csv").code == 0
    written = bn.read_table("wings.csv")
    assert written["prediction"].tolist() == pytest.approx(model.predict("test.csv"))
    assert written[["lower", "upper"]].to_numpy() == pytest.approx(model.predict_interval("test.csv", 0.8))
    assert "--positive is about classes" in run(f"{start} --mode regression --positive 3").err
