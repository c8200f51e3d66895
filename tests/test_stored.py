"""Models that earlier releases stored, as tests/stored/write.py and write.R wrote them."""

import json
import pickle
import pickletools
import runpy
from pathlib import Path

import joblib
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import broodnet as bn
from broodnet.cli import main

STORED = Path(__file__).with_name("stored")
ROWS = runpy.run_path(STORED / "write.py")["ROWS"]
pytestmark = pytest.mark.filterwarnings("ignore:Trying to unpickle estimator", "ignore:Some rows are empty")


@pytest.fixture(params=["0.1.0", "0.2.0", "0.3.0"])
def folder(request):
    return STORED / request.param


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text())


def upgraded(path, tmp_path):
    if path.parent.name == "0.3.0":  # From this release on, a pickle opens as it is.
        return path
    assert main(["upgrade", str(path), "--out", str(tmp_path / "new.pkl")]) == 0
    return tmp_path / "new.pkl"


def check_whole(model, expected, tmp_path):
    pd.DataFrame(ROWS).to_csv(tmp_path / "rows.csv", index=False)
    for rows in (ROWS, tmp_path / "rows.csv"):
        assert_allclose(model.predict_proba(rows), expected["numerals"], atol=1e-5)
    assert model.predict(ROWS).tolist() == expected["labels"]
    assert model.oof_.log_loss == pytest.approx(expected["out of fold"])
    assert (model.classes_.tolist(), model.positive_class_, model.repeats) == (["10", "2"], "10", 2)
    threshold = model.threshold_.value
    assert model.choose_threshold(sensitivity=0.6).threshold_.value == pytest.approx(threshold)


def test_a_model_file_opens_whole(folder, expected, tmp_path):
    check_whole(bn.load(folder / "numerals.brood"), expected, tmp_path)


def test_a_pickle_opens_whole_after_the_upgrade(folder, expected, tmp_path):
    found = pickle.loads(upgraded(folder / "models.pkl", tmp_path).read_bytes())
    check_whole(found["numerals"], expected, tmp_path)
    for name in ("pipeline", "keras"):
        assert_allclose(found[name].predict_proba(ROWS), expected[name], atol=1e-5)
    assert_allclose(found["network"].predict([[0.3]]), expected["network"], atol=1e-5)
    assert len(found["history"].history["loss"]) == 30
    assert found["scores"].log_loss == pytest.approx(expected["out of fold"]) and "Sensitivity" in str(
        found["scores"]
    )
    assert found["unfitted"].fit(bn.simulate_chicks()[0], "breeds").epochs == 3


def test_a_pipeline_that_joblib_wrote_opens_after_the_upgrade(folder, expected, tmp_path):
    pipeline = joblib.load(upgraded(folder / "pipeline.joblib", tmp_path))
    assert_allclose(pipeline.predict_proba(ROWS), expected["pipeline"], atol=1e-5)


def test_an_rds_file_opens_whole(folder, rscript):
    code = """
    stored <- readRDS(commandArgs(TRUE))
    stopifnot(all.equal(predict(stored$model, stored$rows, type = "prob"), stored$expected, tolerance = 1e-5))
    cat(broodnet::evaluate(stored$model)$n_rows)
    """
    assert rscript(code, folder / "model.rds") == "60"


def test_what_is_no_pickle_is_refused(tmp_path, capsys):
    assert main(["upgrade", str(STORED / "classifier-1.brood"), "--out", str(tmp_path / "new.pkl")]) == 1
    assert "needs no upgrade" in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["classifier-2.brood", "keras-classifier-1.brood"])
def test_a_pickle_names_no_inner_class(name, tmp_path):
    content = pickle.dumps(bn.load(STORED / name))
    texts = [argument for _, argument, _ in pickletools.genops(content) if isinstance(argument, str)]
    assert [text for text in texts if "broodnet" in text] == ["broodnet"]
    (tmp_path / "old.pkl").write_bytes(content)
    assert upgraded(tmp_path / "old.pkl", tmp_path).read_bytes().count(b"\x89BROOD") == 1


@pytest.mark.filterwarnings("ignore:Some values lie far")
def test_a_regressor_with_text_and_subjects_opens_whole():
    rows = runpy.run_path(STORED / "write_regressor.py")["ROWS"]
    expected = json.loads((STORED / "0.3.0" / "regressor.json").read_text())
    model = bn.load(STORED / "0.3.0" / "regressor.brood")
    assert [role for _, role, _ in model.schema_.describe()] == ["subject", "number", "text"]
    assert_allclose(model.predict(rows), expected["means"], rtol=1e-4)
    assert_allclose(model.predict_interval(rows), expected["ends"], rtol=1e-4)
    assert model.oof_.rmse == pytest.approx(expected["rmse"])
