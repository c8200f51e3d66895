import numpy as np
import pandas as pd
import pytest

import broodnet as bn
from broodnet.classifier.spill import SpilledMatrix


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr("broodnet.classifier.sources.MOST_CELLS_IN_MEMORY", 1000)
    monkeypatch.setattr("broodnet.classifier.sources._SAMPLE_CELLS", 1000)
    monkeypatch.setattr("broodnet.tables.read._BLOCK_CELLS", 20_000)
    monkeypatch.setattr("broodnet.classifier.spill._BUCKET_BYTES", 10_000)


def test_spilled_rows_come_back_in_the_stated_order(little_memory, tmp_path):
    rng = np.random.default_rng(0)
    matrix = rng.random((2345, 7), np.float32)
    spilled = SpilledMatrix(np.split(matrix, [0, 100, 1500]), matrix.shape, rng, tmp_path / "rows")
    for rows in (slice(None), slice(2000, 9000), rng.integers(2345, size=300), np.arange(0)):
        np.testing.assert_array_equal(spilled[rows], matrix[spilled.order][rows])


def test_a_small_file_gives_the_model_of_its_table(model, mixed, tmp_path):
    table, labels = mixed()
    table.assign(bought=labels).to_csv(path := tmp_path / "a.csv", index=False)
    twin = bn.Classifier(random_state=1).fit(path, "bought")
    np.testing.assert_array_equal(twin.predict_proba(path), model.predict_proba(table))
    np.testing.assert_array_equal(twin.predict([path, path]), np.tile(model.predict(table), 2))
    assert twin.evaluate(path).to_dict() == model.evaluate(table, labels).to_dict()


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_file_sorted_by_class_streams(mixed, little_memory, tmp_path, suffix, capsys):
    table, labels = mixed(24_000)
    table = table.assign(bought=labels.mask(labels.index < 7)).sort_values("bought")
    getattr(table, f"to_{suffix}")(path := tmp_path / f"a.{suffix}", index=False)
    streamed = bn.Classifier(random_state=1, epochs=3, verbose=True).fit(path, "bought")
    assert "training: 100%" in capsys.readouterr().err
    held = bn.Classifier(random_state=1, epochs=3).fit(table, "bought")
    new = mixed(20_000, seed=1)
    assert streamed.score(*new) == pytest.approx(held.score(*new), abs=0.005)
    assert np.corrcoef(streamed.oof_proba_[:-7, 1], held.oof_proba_[:-7, 1])[0, 1] > 0.98


def test_the_schema_keeps_a_code_a_code(tmp_path):
    codes = np.tile(["007", "7", "A1"], 40)
    with pytest.warns(bn.BroodnetWarning, match="read off"):
        model = bn.Classifier(random_state=0).fit(
            pd.DataFrame({"agent": [*codes] * 2}), [*(codes == "007")] * 2
        )
    (tmp_path / "new.csv").write_text("agent,other\n007,1\n7,2\n")
    assert model.predict(tmp_path / "new.csv").tolist() == [True, False]


def test_carried_columns_keep_their_spelling(model, mixed, tmp_path):
    mixed(3)[0].assign(country=["NA", "007", "null"]).to_csv(path := tmp_path / "a.csv", index=False)
    ((rows, _, _),) = model.predict_blocks(path, text=["country"])
    assert rows["country"].tolist() == ["NA", "007", "null"]
