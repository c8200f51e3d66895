import io
import json

import numpy as np
import pandas as pd
import pytest

import broodnet as bn


def test_reasons_and_sets_are_those_of_python(run):
    written = pd.read_csv(io.StringIO(run("predict chicks.brood test.csv --reasons 2 --level 0.8").out))
    model, rows = bn.load("chicks.brood"), pd.read_csv("test.csv")
    assert (written.filter(like="in_set_").to_numpy() == model.predict_sets("test.csv", 0.8)).all()
    why = model.contributions("test.csv").drop(columns="baseline")
    for row, name in why.abs().idxmax(axis=1).items():
        label = written["prediction"][row]
        assert written["reason_1"][row] == f"{name} = {rows[name][row]}: {why[name][row]:+.2g} for {label}"
    assert written.columns[-1] == "reason_2"


def test_a_reason_stays_text_in_a_spreadsheet(run):
    x = np.random.default_rng(0).normal(size=200)
    pd.DataFrame({"=1+1": np.where(x > 1, np.nan, x), "y": 1000 * x}).to_csv("odd.csv", index=False)
    assert run("train odd.csv --target y --out odd.brood").code == 0
    reasons = pd.read_csv(io.StringIO(run("predict odd.brood odd.csv --reasons 9").out)).iloc[:, -1]
    assert reasons.str.startswith("'=1+1 ").all() and reasons[x > 1].str.contains(r"is missing: \+").all()


def test_subgroups_a_threshold_and_a_prevalence(run):
    pd.read_csv("two.csv").assign(farm=["North", "South"] * 150).to_csv("farms.csv", index=False)
    line = "train farms.csv --target is_b --by farm --threshold 0.3 --prevalence 0.1"
    found = json.loads(run(f"{line} --out m.brood --report r.html --json").out)
    model = bn.load("m.brood")
    assert (model.threshold_.value, model.prevalence) == (0.3, 0.1)
    expected = model.evaluate(by=["North", "South"] * 150).subgroups["South"].calibration_slope
    assert found["out_of_fold"]["subgroups"]["South"]["calibration_slope"] == pytest.approx(expected)
    assert "\n  South  " in run("evaluate m.brood farms.csv --by farm").out
    found = json.loads(run("train train.csv --target breeds --best macro_f1 --prevalence a=0.1 --json").out)
    assert found["threshold"]["goal"] == "the best macro F1"


def test_drift(run):
    pd.read_csv("test.csv").eval("tail_length = tail_length + 9").to_csv("long.csv", index=False)
    assert run("drift chicks.brood long.csv").out.startswith("Columns that have drifted: 1 of 3\n")
    first = json.loads(run("drift chicks.brood long.csv --json").out)["columns"][0]
    assert first == bn.load("chicks.brood").drift("long.csv").iloc[0].to_dict()
    assert "0 of 3" in run("drift chicks.brood long.csv --reference long.csv").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict chicks.brood test.csv --reasons 0", "--reasons must be a whole number"),
        ("predict chicks.brood test.csv --reasons 1 --class z", "--class must name one of the classes"),
        ("predict chicks.brood test.csv --class a", "Give --reasons too"),
        ("train train.csv --target breeds --by farm", "--by names no column"),
        ("train two.csv --target is_b --threshold 30", "--threshold must be above 0 and below 1"),
        ("train two.csv --target is_b --prevalence 0.1 --prevalence 0.2", "name each class"),
    ],
)
def test_refusals(run, line, message):
    outcome = run(line)
    assert (outcome.code, outcome.out) == (1, "") and message in outcome.err
