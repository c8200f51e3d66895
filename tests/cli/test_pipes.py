import io
import json
import tempfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

PREDICT = "predict chicks.brood"


@pytest.fixture
def pipe(folder, monkeypatch):
    """Fill standard input. Afterwards no copy of it may be left."""
    (folder / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "temporary"))
    yield lambda content: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert not list((folder / "temporary").iterdir())


@pytest.mark.parametrize("command", ["predict", "evaluate", "drift"])
def test_every_format_gives_the_same_from_a_pipe(run, folder, pipe, command):
    table = pd.read_csv("test.csv", dtype={"ring": str}, float_precision="round_trip")
    table.to_feather("test.feather")
    table.to_parquet("test.parquet")
    (folder / "test.jsonl").write_text("\n".join(map(json.dumps, table.to_dict("records"))))
    expected = run(f"{command} chicks.brood test.csv")
    assert expected.code == 0
    for suffix in ("csv", "feather", "parquet", "jsonl"):
        pipe((folder / f"test.{suffix}").read_bytes())
        assert run(f"{command} chicks.brood -") == expected


def test_training_from_a_pipe(run, folder, pipe):
    pipe((folder / "train.csv").read_bytes())
    assert run("train - --target breeds --seed 1 --report page.html").code == 0
    assert run("predict stdin.brood test.csv") == run(f"{PREDICT} test.csv")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{PREDICT} -", "Can't read standard input"),
        (f"{PREDICT} - -", "only once"),
        (f"{PREDICT} test.csv --out p.parquet --json", "Leave out --json"),
        (f"{PREDICT} test.csv --out p.parquet.gz", "Parquet, CSV or JSON"),
        ("export chicks.brood --out chicks.keras", "must end in .onnx"),
        ("train train.csv --target breeds --out chicks.onnx", "broodnet export"),
    ],
)
def test_refusals(run, pipe, line, message):
    pipe(b"")
    done = run(line)
    assert (done.code, done.out) == (1, "") and message in done.err


def read_rows(name):
    if name.endswith(".parquet"):
        return pq.read_table(name).to_pylist()
    return list(map(json.loads, Path(name).read_bytes().splitlines()))


@pytest.mark.parametrize("source", ["keys.parquet", "keys.jsonl"])
@pytest.mark.parametrize("out", ["p.parquet", "p.jsonl"])
def test_keys_leave_as_they_came(run, folder, source, out):
    keys = {
        "ring": ["007", "=1+1", " 합격 ", None],
        "id": [2**62 + 1, None, -1, 0],
        "share": [0.1 + 0.2, 1e-300, None, 2.0],
        "day": ["2024-01-31"] * 4,
    }
    table = pa.table(pd.read_csv("test.csv")[:4].to_dict("list") | keys)
    pq.write_table(table, "keys.parquet")
    (folder / "keys.jsonl").write_text("\n".join(map(json.dumps, table.to_pylist())))
    line = f"{PREDICT} {source} --level 0.9 --reasons 1"
    assert run(f"{line} --out {out}", *(f"--keep={name}" for name in keys)) == (0, "", "")
    rows = read_rows(out)
    assert {name: [row[name] for row in rows] for name in keys} == keys
    expected = pd.read_csv(io.StringIO(run(line).out))
    pd.testing.assert_frame_equal(pd.DataFrame(rows).drop(columns=list(keys)), expected, atol=1e-7)


def test_parquet_joins_tables_only_if_their_keys_have_one_type(run, folder):
    table = pd.read_csv("test.csv")
    table[:0].to_csv("none.csv", index=False)
    assert run(f"{PREDICT} none.csv test.csv train.csv --keep ring --reasons 1 --out p.parquet").code == 0
    assert pd.read_parquet("p.parquet")["ring"].tolist()[:2] == ["00000", "00005"]
    table.to_parquet("numbered.parquet")
    done = run(f"{PREDICT} numbered.parquet test.csv --keep ring --out q.parquet")
    assert "different types for 'ring'" in done.err and not (folder / "q.parquet").exists()


def test_a_kept_cell_that_csv_changes_is_reported(run):
    pd.read_csv("test.csv")[:3].assign(ring=["=A1", "-1", "a;@b"]).to_csv("odd.csv", index=False)
    assert "apostrophe into 2 kept cells of 'ring'" in run(f"{PREDICT} odd.csv --keep ring").err
    assert run(f"{PREDICT} test.csv --keep ring").err == ""
    assert run(f"{PREDICT} odd.csv --keep ring --out p.json").err == ""
    assert pd.read_json("p.json")["ring"].tolist() == ["=A1", "-1", "a;@b"]
