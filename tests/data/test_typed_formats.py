import gzip

import pandas as pd
import polars as pl
import pytest

import broodnet as bn
from broodnet.tables.read import read_blocks

FRAME = pd.DataFrame({"ring": ["007", "NA", None], "kg": [1.5, None, 2], "eggs": [1, 2, 3]})


def test_feather_keeps_its_types_whoever_wrote_it(tmp_path):
    frame = FRAME.assign(
        kind=pd.Categorical(["b", "a", "b"]), month=pd.period_range("2024-01", periods=3, freq="M")
    )
    frame.to_feather(tmp_path / "pandas", chunksize=2)
    pd.testing.assert_frame_equal(bn.read_table(tmp_path / "pandas"), frame)
    assert [len(block) for block in read_blocks(tmp_path / "pandas", rows=1)] == [1, 1, 1]
    pl.from_pandas(frame.drop(columns="month")).write_ipc(tmp_path / "polars")
    found = bn.read_table(tmp_path / "polars")
    pd.testing.assert_frame_equal(found[list(FRAME)], FRAME)
    assert found["kind"].tolist() == ["b", "a", "b"]


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: ("\n" + text.replace("\n", "\n\n").rstrip()).encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_json_lines_however_they_were_saved(tmp_path, saved):
    frame = FRAME.assign(seen=["2024-01-31", "2024-02-01T09:30:00+09:00", None])
    (tmp_path / "rows").write_bytes(saved(frame.to_json(orient="records", lines=True)))
    pd.testing.assert_frame_equal(bn.read_table(tmp_path / "rows"), frame)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"a": 1}\n{"a": "x"}\n', r"/a.*row 1.*one type for each key"),
        (b'{"a": 1}\n{"a": ', "one object on each line"),
        (b'{"a": "\xe9"}\n', "UTF-8"),
        (b'{"a": {"0": 1, "1": 2}}', "lists or objects in 'a'"),
        (b'[{"a": 1}]', "not one object on each line"),
        (b"ARROW1\0\0cut short", "damaged"),
        (b'{"a": 1}\n' * 20, "Split it"),
    ],
)
def test_what_makes_no_table_is_refused(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr("broodnet.data.files.arrow_files.MOST_JSON_BYTES", 100)
    (tmp_path / "rows").write_bytes(content)
    with pytest.raises(bn.InputError, match=message):
        bn.read_table(tmp_path / "rows")
