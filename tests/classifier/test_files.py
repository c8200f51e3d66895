import sys

import joblib
import numpy as np
import pandas as pd
import pytest

import broodnet as bn
from broodnet.model.spill import SpilledMatrix


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr("broodnet.data.file_dataset.MOST_CELLS_IN_MEMORY", 1000)
    monkeypatch.setattr("broodnet.model.training_data._SAMPLE_CELLS", 1000)
    monkeypatch.setattr("broodnet.data.files.table_file._BATCH_CELLS", 20_000)
    monkeypatch.setattr("broodnet.data.file_dataset._KEPT_BYTES", 0)
    monkeypatch.setattr("broodnet.model.spill._BUCKET_BYTES", 10_000)


def test_spilled_rows_come_back_in_the_stated_order(little_memory, tmp_path):
    rng = np.random.default_rng(0)
    matrix = rng.random((2345, 7), np.float32)
    spilled = SpilledMatrix(np.split(matrix, [0, 100, 1500]), matrix.shape, rng, tmp_path / "rows")
    for rows in (slice(None), slice(2000, 9000), rng.integers(2345, size=300), np.arange(0)):
        np.testing.assert_array_equal(spilled[rows], matrix[spilled.order][rows])


@pytest.mark.filterwarnings("ignore:.*are training rows")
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


def saved_in_parts(table, folder):
    """Three files, in two formats and two orders of columns."""
    paths = [folder / name for name in ("a.csv", "b.parquet", "c.csv.gz")]
    table[:100].to_csv(paths[0], index=False)
    table[100:150].iloc[:, ::-1].to_parquet(paths[1], index=False)
    table[150:].to_csv(paths[2], index=False)
    return paths


@pytest.mark.filterwarnings("ignore:.*are training rows")
def test_several_files_give_the_model_of_their_table(model, mixed, tmp_path):
    table, labels = mixed()
    paths = saved_in_parts(table.assign(bought=labels), tmp_path)
    twin = bn.Classifier(random_state=1).fit(paths, "bought")
    np.testing.assert_array_equal(twin.predict_proba(paths), model.predict_proba(table))
    assert twin.evaluate(paths).to_dict() == model.evaluate(table, labels).to_dict()
    pd.testing.assert_frame_equal(
        bn.permutation_importance(twin, paths), bn.permutation_importance(model, table, labels)
    )


def test_a_file_that_lacks_a_column_is_named(model, mixed, tmp_path):
    table, labels = mixed()
    paths = saved_in_parts(table.assign(bought=labels), tmp_path)
    table.assign(bought=labels).drop(columns="size").to_csv(paths[2], index=False)
    for call in (lambda: bn.Classifier().fit(paths, "bought"), lambda: model.predict(paths)):
        with pytest.raises(bn.InputError, match=r"c\.csv\.gz.*'size'"):
            call()


def test_every_pass_over_streamed_files_shows_its_progress(
    mixed, little_memory, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("broodnet.progress._DELAY_SECONDS", 0)
    table, labels = mixed()
    paths = saved_in_parts(table.assign(bought=labels), tmp_path)
    model = bn.Classifier(random_state=1, epochs=2, verbose=True).fit(paths, "bought")
    model.predict(paths[0])
    said = capsys.readouterr().err
    assert all(f"{stage}: 100%" in said for stage in ("reading", "preparing", "training", "predicting"))
    assert "checking: 100row" in said
    model.predict(paths)
    assert "predicting: 400row" in capsys.readouterr().err


def test_small_whole_numbers_give_the_same_model_in_fewer_bytes(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {f"n{most}": rng.integers(-most, most + 1, 3000) for most in (1, 127, 128, 2**15, 2**40)}
    )
    table.assign(label=rng.integers(2, size=3000)).to_csv(path := tmp_path / "a.csv", index=False)
    read, given = (bn.Classifier(random_state=1, epochs=1).fit(x, "label") for x in (path, pd.read_csv(path)))
    np.testing.assert_array_equal(read.oof_proba_, given.oof_proba_)
    assert read.classes_.dtype == np.int64


def test_reading_options_reach_every_call_and_are_checked(model, mixed, tmp_path):
    table, labels = mixed()
    table.assign(bought=labels).to_csv(path := tmp_path / "a.csv", index=False, sep="~")
    reading = {"separator": "~", "text": "colour"}
    twin = bn.Classifier(random_state=1).fit(path, "bought", reading=reading)
    np.testing.assert_array_equal(twin.predict(path, reading=reading), model.predict(table))
    with pytest.raises(bn.InputError, match="Did you mean 'separator'"):
        twin.predict(path, reading={"seperator": "~"})


def test_a_dask_cluster_predicts_many_files_and_hands_back_their_warnings(model, mixed, tmp_path, cluster):
    tables = [mixed(200 + seed, seed)[0] for seed in range(8)]
    expected = model.predict_proba(pd.concat(tables))
    paths = [tmp_path / f"{place}.csv" for place in range(len(tables))]
    for table, path in zip(tables, paths, strict=True):
        table.to_csv(path, index=False)
    tables[0].assign(colour=["pink", *tables[0]["colour"][1:]], visits=["few", *[3] * 199]).to_csv(
        odd := tmp_path / "odd.csv", index=False
    )
    with joblib.parallel_config(backend="dask"), pytest.warns(bn.BroodnetWarning) as caught:
        found = model.predict_proba([*paths, odd])
    np.testing.assert_array_equal(found[: len(expected)], expected)
    assert len(found) == len(expected) + 200
    assert all(cluster.run(lambda: "broodnet.data.files.csv" in sys.modules).values())
    stray, unseen, empty = (str(each.message) for each in caught)
    row = len(expected) + 1
    assert "'few'" in stray and f"('pink') in row {row}." in unseen and f"'visits' in row {row}." in empty


def test_a_worker_that_lacks_the_spilled_rows_says_why(tmp_path):
    spilled = SpilledMatrix(
        [np.ones((5, 2), np.float32)], (5, 2), np.random.default_rng(0), tmp_path / "rows"
    )
    (tmp_path / "rows").unlink()
    with pytest.raises(bn.SetupError, match="TMPDIR"):
        spilled[:2]
